"""The registry of label formats. Each module here defines one `FORMAT`, and nothing else lists it.

`--help` loads them all, so they import NumPy and pandas only within their functions.
"""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from earmark.errors import EarmarkError
from earmark.labels.formats._format import Format

FORMATS: dict[str, Format] = {
    module.name: import_module(f"{__name__}.{module.name}").FORMAT
    for module in iter_modules(__path__)
    if not module.name.startswith("_")
}
WRITERS = {name: each.writer for name, each in FORMATS.items() if each.writer}

# For help and messages.
NAMES = ", ".join(WRITERS)
ENDINGS = ", ".join(f"{each.ending} ({FORMATS[name].title})" for name, each in WRITERS.items() if each.ending)
TITLES = ", ".join(each.title for each in FORMATS.values() if each.title)


def format_of(path: Path | None, name: str | None = None) -> str:
    """The format to write: `name`, checked, or else the one whose ending `path` has."""
    if name or not path:
        if str(name).lower() not in WRITERS:
            raise EarmarkError(f"unknown format {name!r}: choose from {NAMES}")
        return str(name).lower()
    endings = {each.ending.lower(): name for name, each in WRITERS.items() if each.ending}
    # The first dot of a double ending may be absent, as in my_selections.txt.
    fitting = [each for each in endings if path.name.lower().endswith(each[each.count(".") > 1 :])]
    if not fitting:
        raise EarmarkError(f"{path}: end the name in one of {ENDINGS}, or give --format")
    return endings[max(fitting, key=len)]
