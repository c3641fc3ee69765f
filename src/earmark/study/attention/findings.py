"""From the runs' outcomes to findings: the rows of the replication table, and the metrics of a sweep."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from earmark.study.attention.departures import HARMONICITY, HOLD, NARROWED, NEAREST, READOUT, WIDTH
from earmark.study.attention.outcomes import MAJORITY, by_run
from earmark.study.attention.settings import AttentionSettings, ComplexSettings
from earmark.study.salience.metrics import COLUMNS
from earmark.study.stats.verdicts import Bound, Estimate, claim, verdict

POSTER = "Wrigley & Brown 2001"
MOSTLY, HARDLY, POSITIVE = Bound(above=MAJORITY), Bound(below=MAJORITY), Bound(above=0)
# The poster's findings in a few words, by metric.
NAMES = {
    "one_stream": "close tones are one stream",
    "selects_low": "following the low tones",
    "selects_high": "following the high tones",
    "split_s": "the build-up",
    "mistuned_fuses": "fusion up to the boundary",
    "mistuned_segregates": "segregation from the boundary on",
    "harmonic_alone": "following the harmonic alone",
    "shift_peak_percent": "the place of the greatest pitch shift",
    "shift_peak_hz": "the size of the pitch shift",
    "captors": "capture by earlier tones",
    "early_onset": "segregation by an early start",
    "fuses_again": "fusing again",
}
# The poster's claims that more than one finding tests, each with the metrics of those findings.
_CLAIMS = {
    "the streaming boundary": ("streaming", "one_stream"),
    "attending to either stream": ("selects_low", "selects_high"),
    "the mistuning boundary": ("mistuning", "mistuned_fuses", "mistuned_segregates"),
}


class Finding(NamedTuple):
    metric: str
    text: str
    published: float | Bound
    runs: pd.Series  # a value for each run; NaN where it could not be measured
    null: float  # the level of no effect
    source: str = POSTER
    by_construction: bool = False
    calibrated: bool = True
    central: bool = False
    # Shares of a few bursts can change with a processor's rounding. Only whether they hold is a metric.
    steady: bool = False

    @property
    def estimate(self) -> Estimate:
        """The median run, and the range of all."""
        return Estimate(*np.quantile(self.runs.to_numpy(float), [0.5, 0, 1]).tolist())

    @property
    def holds(self) -> bool:
        """Whether most runs agree with the publication."""
        verdicts = self.runs.map(lambda value: verdict(self.published, Estimate.exact(value), None))
        return bool((verdicts == "reproduced").mean() > MAJORITY)


def listeners_shift_hz(design: ComplexSettings, percent: np.ndarray) -> np.ndarray:
    return shift_curve(mistuning_hz(design, percent), design.listeners_slope, design.listeners_width_hz)


def mistuning_hz(design: ComplexSettings, percent: np.ndarray) -> np.ndarray:
    return design.probe * design.f0_hz * percent / 100


def shift_curve(offset_hz: np.ndarray, slope: float, width_hz: float) -> np.ndarray:
    """The derivative of a Gaussian."""
    return slope * offset_hz * np.exp(-0.5 * (offset_hz / width_hz) ** 2)


def poster_findings(outcomes: pd.DataFrame, settings: AttentionSettings) -> Iterator[Finding]:
    """A finding is by construction while the departure that was made for it is in force."""
    for findings in (_streaming, _mistuning, _pitch, _old_plus_new):
        yield from findings(outcomes, settings)


def _streaming(outcomes: pd.DataFrame, settings: AttentionSettings) -> Iterator[Finding]:
    near, far = settings.poster.streaming.coherent_semitones, settings.poster.streaming.split_semitones
    other, focused, split = (
        by_run(outcomes, "streaming", name) for name in ("other_late", "focused_late", "split_s")
    )
    text = (
        f"Alternating tones {near:g} semitones apart stay one stream"
        " (share of the other tones that attention still follows)"
    )
    runs, held = _least(other[["near_low", "near_high"]]), HOLD.in_force(settings)
    yield Finding("one_stream", text, MOSTLY, runs, MAJORITY, by_construction=WIDTH.in_force(settings))
    for focus in ("low", "high"):
        text = (
            f"Attention can follow just the {focus} ones of alternating tones {far:g} semitones apart"
            " (share of them that it follows, less that of the others)"
        )
        runs = focused[f"far_{focus}"] - other[f"far_{focus}"]
        yield Finding(f"selects_{focus}", text, MOSTLY, runs, 0, by_construction=held, central=focus == "low")
    text = "Alternating tones begin as one stream and take time to split (seconds)"
    runs = split[["far_low", "far_high"]].mean(axis=1, skipna=False)
    yield Finding("split_s", text, POSITIVE, runs, 0, by_construction=held, steady=True)


def _mistuning(outcomes: pd.DataFrame, settings: AttentionSettings) -> Iterator[Finding]:
    synchrony, probe, rest = (
        by_run(outcomes, "mistuning", name).rename(columns=float)
        for name in ("synchrony", "probe_attended", "complex_attended")
    )
    edge = settings.poster.complex.segregated_from_percent
    apart = synchrony.columns >= edge
    text = f"A harmonic stays part of its complex until it is mistuned by {edge:g}% (synchrony with it)"
    runs, made = _least(synchrony.loc[:, ~apart]), HARMONICITY.in_force(settings)
    yield Finding("mistuned_fuses", text, MOSTLY, runs, MAJORITY, by_construction=made, central=True)
    # Our lower threshold works against this one, which also holds with the published threshold.
    text = f"A harmonic mistuned by {edge:g}% or more stands apart from its complex (synchrony with it)"
    yield Finding("mistuned_segregates", text, HARDLY, -_least(-synchrony.loc[:, apart]), MAJORITY)
    text = (
        "Attention can follow such a mistuned harmonic alone"
        " (share of it that attention follows, less that of the complex)"
    )
    runs, made = (
        _least((probe - rest).loc[:, apart]),
        NARROWED.in_force(settings) or NEAREST.in_force(settings),
    )
    yield Finding("harmonic_alone", text, MOSTLY, runs, 0, by_construction=made)


def _pitch(outcomes: pd.DataFrame, settings: AttentionSettings) -> Iterator[Finding]:
    design = settings.poster.complex
    measure = "pitch_shift_hz" if design.weighted_pitch else "plain_pitch_shift_hz"
    shift = by_run(outcomes, "mistuning", measure).rename(columns=float)
    yield Finding(
        "shift_peak_percent",
        "A mistuned harmonic shifts the complex's pitch most well before it stands apart (mistuning, in %)",
        design.peak_percent,
        shift.fillna(0).idxmax(axis=1).where(shift.notna().any(axis=1)),
        # A shift that never turned back would be greatest at the last mistuning that still fuses.
        null=max(each for each in design.mistunings_percent if each < design.segregated_from_percent),
        by_construction=READOUT.in_force(settings),
        steady=True,
    )
    published = round(float(listeners_shift_hz(design, shift.columns.to_numpy()).max()), 2)
    text = "A mistuned harmonic pulls the complex's pitch with it (greatest shift, in Hz)"
    source = "Darwin & Ciocca 1992, second hand"
    yield Finding("shift_peak_hz", text, published, shift.max(axis=1), 0, source, steady=True)


def _old_plus_new(outcomes: pd.DataFrame, _: AttentionSettings) -> Iterator[Finding]:
    early, again = (by_run(outcomes, "old_plus_new", name) for name in ("synchrony", "late_synchrony"))
    text = "Earlier tones at a harmonic's frequency draw it out of its complex (synchrony with it)"
    yield Finding("captors", text, HARDLY, early["captors"], MAJORITY, central=True)
    # The publication gives no greatest difference in age. Every version has ours, which was set by this lead.
    text = "A harmonic that starts early stands apart from its complex (synchrony with it)"
    yield Finding("early_onset", text, HARDLY, early["lead"], MAJORITY, by_construction=True)
    text = "A harmonic that started early later joins its complex (synchrony at the end)"
    yield Finding("fuses_again", text, MOSTLY, again["lead"], MAJORITY)


def claims(findings: Iterable[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        claim(
            each.text,
            each.published,
            each.estimate,
            source=each.source,
            null=each.null,
            by_construction=each.by_construction,
            calibrated=each.calibrated,
            central=each.central,
            part_of=next((name for name, parts in _CLAIMS.items() if each.metric in parts), ""),
        )
        for each in findings
    )


def metrics(findings: Iterable[Finding], outcomes: pd.DataFrame) -> pd.DataFrame:
    """A steady finding's value, and 1 or 0 for whether any other holds; then the gains of separation."""
    rows: list[dict[str, object]] = []
    for each in findings:
        value, published = (each.estimate.value, each.published) if each.steady else (float(each.holds), 1.0)
        published = math.nan if isinstance(published, Bound) else published
        rows.append({"metric": each.metric, "value": value, "published": published})
    for mixture, gains in by_run(outcomes, "separation", "sir_gain_db").items():
        # Other rounding acts like other noise, so the guard allows for the range over the noise seeds.
        spread = {"ci_low": gains.min(), "ci_high": gains.max(), "one_trial": np.ptp(gains)}
        rows.append({"metric": f"sir_gain_db_{mixture}", "value": gains.median(), **spread})
    table = pd.DataFrame(rows).assign(
        experiment="attention", model="oscillator", weights="none", trials="none"
    )
    return table.reindex(columns=[*COLUMNS, "one_trial"])


def _least(conditions: pd.DataFrame) -> pd.Series:
    return conditions.min(axis=1, skipna=False)
