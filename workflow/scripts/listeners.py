from joblog import snakemake, tell

from pathlib import Path

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.experiments.registry import experiments
from earmark.study.experiments.stimuli import read_trials
from earmark.study.listening.answers import study_answers
from earmark.study.listening.store import stored_procedure
from earmark.study.listening.study import ScoredTrials, analyse, read_scores
from earmark.study.results import read_result

params, files = snakemake.params, snakemake.input
config = load_config(params.config)
answers = study_answers(config)
known, study, played = experiments(config), {}, {}
for folder in files.stimuli:
    name = Path(folder).name
    scores = read_scores(params.models, files[f"published_{name}"])
    study[name] = ScoredTrials(known[name], read_trials(folder), scores)
    if files.get(f"played_{name}"):
        scores = read_scores(params.models, files[f"played_{name}"])
        share = stored_procedure(answers.copies[name]).settings.share if name in answers.copies else 1
        played[name] = ScoredTrials(answers.experiments[name], answers.trials[name], scores, share)
fits = next(map(read_result, files.fits), None)
tables = analyse(study, played, answers.choices(), fits, params.published, config.listening, config.analysis)
for name, path in snakemake.output.items():
    write_csv(tables[name], path)
for note in tables["listeners"]["note"].dropna():
    tell(note)
