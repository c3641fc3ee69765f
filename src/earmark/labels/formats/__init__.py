"""The registry of label formats. Each module here defines one `FORMAT`, and nothing else lists it.

`--help` loads them all, so they import NumPy and pandas only within their functions.
"""

from importlib import import_module
from pkgutil import iter_modules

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
