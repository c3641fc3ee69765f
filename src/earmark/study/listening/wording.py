"""The page's own words, which are in page/words.yaml and which an experimenter may replace."""

import re
from difflib import get_close_matches
from pathlib import Path

from earmark._support.yaml_files import read_yaml

FILE = Path(__file__).with_name("page") / "words.yaml"
USUAL: dict[str, str] = read_yaml(FILE)
_BLANK = re.compile(r"\{(\w+)}")


def checked_words(words: dict[str, str]) -> dict[str, str]:
    for name, text in words.items():
        if name not in USUAL:
            (nearest,) = get_close_matches(name, USUAL, n=1, cutoff=0)
            raise ValueError(f"the page has no {name!r}: did you mean {nearest}? {FILE} lists them")
        for blank in set(_BLANK.findall(text)) - set(_BLANK.findall(USUAL[name])):
            raise ValueError(f"{name} has no {{{blank}}} to fill in: its English is {USUAL[name]!r}")
    return words


def filled(text: str, **values: object) -> str:
    return _BLANK.sub(lambda blank: str(values[blank[1]]), text)
