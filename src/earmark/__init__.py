"""What in this sound grabs a listener's attention, and when?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from earmark._support.caches import provide_caches

if TYPE_CHECKING:
    from earmark.api import Stream as Stream
    from earmark.api import salience as salience
    from earmark.attention.api import attend as attend
    from earmark.config import load_config as load_config
    from earmark.errors import DamageWarning as DamageWarning
    from earmark.errors import EarmarkError as EarmarkError
    from earmark.errors import EarmarkWarning as EarmarkWarning
    from earmark.events.plot import plot as plot
    from earmark.events.results import events as events
    from earmark.hearing.api import cochleagram as cochleagram
    from earmark.labels.evaluation import evaluate as evaluate
    from earmark.labels.files import read_labels as read_labels
    from earmark.labels.files import write_labels as write_labels
    from earmark.labels.fitting import fit as fit
    from earmark.models.base import Frames as Frames
    from earmark.models.base import Model as Model
    from earmark.models.paper.api import features as features
    from earmark.models.paper.api import spikes as spikes
    from earmark.settings import Settings as Settings
    from earmark.survey.api import survey as survey

# Loaded on first use, so that `earmark --help` and small workflow jobs start quickly.
_EXPORTS = {
    "DamageWarning": "earmark.errors",
    "EarmarkError": "earmark.errors",
    "EarmarkWarning": "earmark.errors",
    "Frames": "earmark.models.base",
    "Model": "earmark.models.base",
    "Settings": "earmark.settings",
    "Stream": "earmark.api",
    "attend": "earmark.attention.api",
    "cochleagram": "earmark.hearing.api",
    "evaluate": "earmark.labels.evaluation",
    "events": "earmark.events.results",
    "features": "earmark.models.paper.api",
    "fit": "earmark.labels.fitting",
    "load_config": "earmark.config",
    "read_labels": "earmark.labels.files",
    "plot": "earmark.events.plot",
    "salience": "earmark.api",
    "spikes": "earmark.models.paper.api",
    "survey": "earmark.survey.api",
    "write_labels": "earmark.labels.files",
}
__all__ = list(_EXPORTS)

provide_caches()

# A subpackage takes its name here when it is first imported. Doing so now lets the function keep it.
for _name in (
    "events",
    "survey",
):
    import_module(f"earmark.{_name}")
    del globals()[_name]


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'earmark' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return __all__
