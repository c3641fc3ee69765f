"""Which experiments the analysis covers, and the tables and figures that follow. Light to import."""

from collections.abc import Collection, Mapping
from typing import Any

from earmark.errors import EarmarkError
from earmark.study.experiments.registry import BUILTIN, Experiment
from earmark.study.listening.settings import SimulationSettings

PAPER_MODEL = "paper"
TABLES = [
    "anova",
    "listeners",
    "listener_groups",
    "listener_conditions",
    "listener_effects",
    "listener_measures",
    "simulated_listeners",
]
_PAPERS_FIGURES = [
    "fig2_effects",
    "fig4_interactions",
    "fig6a_agreement",
    "fig6c_listeners",
    "fig6d_listeners",
    "listener_power",
]


def plan(
    experiments: Mapping[str, Experiment], answered: Collection[str], published: Mapping[str, Any]
) -> tuple[list[str], list[str], list[str]]:
    """Return the paper's experiments, the others that are the user's or have answers, and the figures."""
    papers = [name for name in experiments if name in published["anova"]]
    others = [
        name for name, each in experiments.items() if name not in papers and (each.table or name in answered)
    ]
    figures = [*(_PAPERS_FIGURES if papers else []), *(f"listeners-{name}" for name in others)]
    return papers, others, figures


def check_names(settings: SimulationSettings, experiments: Collection[str], models: Collection[str]) -> None:
    """The schema cannot check these, since it does not know the user's models and experiments."""
    if settings.model not in models:
        raise EarmarkError(f"config: listening.simulated.model: choose from {', '.join(models)}")
    for key in ("listeners", "dprime"):
        for name in getattr(settings, key).keys() - {*experiments, *BUILTIN}:
            raise EarmarkError(f"config: listening.simulated.{key}.{name}: there is no such experiment")
