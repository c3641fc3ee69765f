"""What the verdicts add up to, for each publication."""

from typing import NamedTuple

import pandas as pd

from earmark.study.stats.verdicts import (
    BY_CONSTRUCTION,
    INCONCLUSIVE,
    NEEDS_LISTENERS,
    NOT_REPRODUCED,
    REPRODUCED,
    SAME_DIRECTION,
    VERDICTS,
)

_REPLICATED = ("Kaya & Elhilali 2014", "Wrigley & Brown 2001")
# The other publications are about listeners. If the oscillators fail there, the fault is not the study's.
_ANSWERS = {
    "tuned": (
        "It holds mainly where we tuned it to",
        "The oscillators match its listeners only by tuning",
    ),
    "none": ("It does not replicate", "The oscillators do not match its listeners"),
    "some": ("It replicates in part", "The oscillators match its listeners in part"),
    "all": ("It replicates", "The oscillators match its listeners"),
}


class Conclusion(NamedTuple):
    publication: str
    replicated: bool  # whether the study repeats it, or only sets a model beside its listeners
    answer: str
    tally: dict[str, int]  # every verdict, with its number of claims
    central: pd.DataFrame
    failed: pd.DataFrame


def conclusions(claims: pd.DataFrame) -> list[Conclusion]:
    """Sum up the replication table, by the authors and year with which each `source` begins."""
    publications = claims.groupby(claims["source"].str.extract(r"(.*?\d{4})", expand=False))
    return sorted(
        (_conclusion(str(name), rows) for name, rows in publications), key=lambda each: not each.replicated
    )


def _conclusion(publication: str, claims: pd.DataFrame) -> Conclusion:
    """A claim that several rows test counts once, under the least favourable of their verdicts."""
    counted = claims["verdict"].map(VERDICTS.index).groupby(claims["part_of"]).max()
    tally = {verdict: int((counted == rank).sum()) for rank, verdict in enumerate(VERDICTS)}
    judged = claims[claims["verdict"] != NEEDS_LISTENERS]
    central, failed = judged[judged["central"].astype(bool)], judged[judged["verdict"] == NOT_REPRODUCED]
    replicated = publication in _REPLICATED
    return Conclusion(
        publication, replicated, _ANSWERS[_support(tally)][not replicated], tally, central, failed
    )


def _support(tally: dict[str, int]) -> str:
    supported = tally[REPRODUCED] + tally[SAME_DIRECTION]
    if tally[BY_CONSTRUCTION] > supported:
        return "tuned"
    if not supported:
        return "none"
    return "some" if tally[NOT_REPRODUCED] + tally[INCONCLUSIVE] else "all"
