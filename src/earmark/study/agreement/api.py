"""Agreement with people from Python, without the workflow."""

from collections.abc import Collection, Mapping
from contextlib import chdir
from pathlib import Path

import pandas as pd

from earmark.config import Changes, load_config
from earmark.errors import Say
from earmark.models.spec import ModelLike, ModelSpec
from earmark.study.agreement.people import People, answered
from earmark.study.agreement.tables import agreement_tables
from earmark.study.experiments.registry import experiments
from earmark.study.listening.answers import study_answers
from earmark.study.stages.scores import own_weights, score_trials


def agreement(
    models: Mapping[str, ModelSpec | ModelLike],
    config: Changes = None,
    names: Collection[str] | None = None,
    say: Say = lambda _: None,
) -> pd.DataFrame:
    """Return the rows of agreement.csv for some models, each under the weights that it comes with.

    The experiments are the published studies and those of `config` with answers, or some `names` of them.
    """
    config = load_config(config, models=list(models))
    specs = {
        name: each if isinstance(each, ModelSpec) else ModelSpec.of(each, config)
        for name, each in models.items()
    }
    answers = study_answers(config, say)
    with_answers, heard = answered(answers, config), []
    for name, experiment in experiments(config).items():
        if (experiment.source or name in with_answers) and (names is None or name in names):
            trials = answers.copies[name] if name in answers.only_kept else experiment.trials(config)
            people = People.of(experiment, trials.table, answers, config)
            scores = {
                model: score_trials(trials, spec, own_weights(spec), traced=people.traced)
                for model, spec in specs.items()
            }
            heard.append((people, scores))
    return agreement_tables(heard, config.analysis, say)["agreement"]


def agreement_in(folder: str | Path, specs: Mapping[str, ModelSpec], say: Say) -> pd.DataFrame:
    """The same for the experiments in a folder's config.yaml, whose paths start from that folder."""
    folder = Path(folder).expanduser()
    config = load_config(folder / "config.yaml")
    with chdir(folder):
        return agreement(specs, config, config.experiments, say)
