"""What in this sound grabs a listener's attention, and when?"""

from importlib import import_module
from typing import Any

# Loaded on first use, so that `earmark --help` and small workflow jobs start quickly.
_EXPORTS = {
    "EarmarkError": "earmark.errors",
    "Stream": "earmark.api",
    "attend": "earmark.attention.api",
    "cochleagram": "earmark.hearing.api",
    "events": "earmark.detection.events",
    "load_config": "earmark.config",
    "salience": "earmark.api",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'earmark' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return __all__
