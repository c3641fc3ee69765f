"""A sweep's agreement with people. Some items choose the winner, and the others say how good it is."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from earmark.study.agreement.comparison import FEWEST_ITEMS, Comparison, items_of
from earmark.study.agreement.items import Items
from earmark.study.agreement.people import People
from earmark.study.agreement.tables import Scores, as_metrics
from earmark.study.stats.settings import AnalysisSettings
from earmark.study.sweeps.points import AGREEMENT

CHOOSING, HELD_OUT = f"{AGREEMENT}_choosing", f"{AGREEMENT}_held_out"


def point_agreement(
    heard: Iterable[tuple[People, Scores]], settings: AnalysisSettings
) -> Iterator[pd.DataFrame]:
    """Yield one point's metrics: r on all items, on two thirds of them, and on the third that is left."""
    for people, scores in heard:
        items = items_of(people, scores)
        held_out = _held_out(items, settings.seed)
        for metric, chosen in {AGREEMENT: held_out | True, CHOOSING: ~held_out, HELD_OUT: held_out}.items():
            if chosen.sum() >= FEWEST_ITEMS:
                found = Comparison(people, items.only(chosen), settings).estimates()
                yield as_metrics(found.assign(experiment=people.experiment.name)).assign(metric=metric)


def _held_out(items: Items, seed: int) -> np.ndarray:
    """Drawn by what the items are, so that every point holds out the same. None, if there are too few."""
    firsts = items.labels.set_axis(items.units)[~pd.Index(items.units).duplicated()]
    lots = pd.Series(
        [hashlib.sha256(ascii((seed, *label)).encode()).hexdigest() for label in firsts.to_numpy()],
        firsts.index,
    )
    held_out = np.isin(items.units, lots.sort_values(kind="stable").index[: len(lots) // 3])
    return held_out & (held_out.sum() >= FEWEST_ITEMS)
