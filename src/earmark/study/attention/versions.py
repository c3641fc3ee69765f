"""The poster's experiments again: with our departures undone, and on sounds that nothing was tuned on."""

from collections.abc import Iterator, Mapping

import pandas as pd

from earmark.study.attention.departures import CAP, DEPARTURES, as_published
from earmark.study.attention.findings import MOSTLY, NAMES, Finding, claims, poster_findings
from earmark.study.attention.outcomes import by_run
from earmark.study.attention.poster import poster_outcomes
from earmark.study.attention.settings import AttentionSettings
from earmark.study.replay import Memo
from earmark.study.words import listed

Findings = Mapping[str, Finding]  # by metric


class Versions:
    """Runs every version of the model. `outcomes` are those of the model as tuned."""

    def __init__(self, outcomes: pd.DataFrame, settings: AttentionSettings) -> None:
        self._settings, beyond = settings, settings.beyond
        few = settings.changed({"poster.runs": beyond.undone_runs})
        more = settings.changed({"poster.runs": beyond.runs})
        memo: Memo = {}
        self._tuned = _findings(outcomes, settings)
        self._published = _Version(as_published(more), memo)
        self._capped = _Version(as_published(more, CAP), memo)
        self._undone = {each.name: _Version(few.changed(each.published), memo) for each in DEPARTURES}
        self._elsewhere = {
            (low_hz, f0_hz): _Version(
                few.changed({"poster.streaming.low_hz": low_hz, "poster.complex.f0_hz": f0_hz}), {}
            )
            for low_hz, f0_hz in beyond.elsewhere.sounds_hz
        }

    def side_by_side(self) -> pd.DataFrame:
        """Each of the poster's findings, with a value and a verdict for each of three versions."""
        table = claims(self._tuned.values())[["claim", "published", "no_effect"]]
        versions = {
            "as_published": self._published.findings,
            "cap_alone": self._capped.findings,
            "as_tuned": self._tuned,
        }
        for name, findings in versions.items():
            table[[name, f"{name}_verdict"]] = claims(findings.values())[["ours", "verdict"]]
        return table

    def departures(self) -> pd.DataFrame:
        """Which findings are lost when each departure alone is undone."""
        holding = [each for each in self._tuned.values() if each.holds]
        lost = {
            name: "; ".join(NAMES[each.metric] for each in holding if not version.findings[each.metric].holds)
            or "none"
            for name, version in self._undone.items()
        }
        return pd.DataFrame(lost.items(), columns=["departure_undone", "findings_lost"])

    def elsewhere(self) -> pd.DataFrame:
        """The tuned model's median run at other frequencies."""
        return pd.DataFrame(
            {
                "low_hz": low_hz,
                "streaming_contrast": version.streaming.median(),
                "f0_hz": f0_hz,
                "mistuning_contrast": version.mistuning.median(),
                "shift_peak_percent": version.findings["shift_peak_percent"].estimate.value,
                "shift_peak_hz": version.findings["shift_peak_hz"].estimate.value,
            }
            for (low_hz, f0_hz), version in self._elsewhere.items()
        )

    def findings(self) -> Iterator[Finding]:
        """The poster's findings as published, as tuned, and at frequencies that were not tuned on."""
        aba, design = self._settings.poster.streaming, self._settings.poster.complex
        streaming = (
            f"alternating tones are one stream {aba.coherent_semitones:g} semitones apart, and two"
            f" {aba.split_semitones:g} apart (fall in the share of the other tones that attention follows)"
        )
        mistuning = (
            f"a harmonic leaves its complex at a mistuning of {design.segregated_from_percent:g}%, and no"
            " sooner (fall in its synchrony with the complex)"
        )

        def finding(metric: str, text: str, *runs: pd.Series, central: bool = False) -> Finding:
            least = pd.concat(runs, axis=1).min(axis=1, skipna=False)
            return Finding(metric, text, MOSTLY, least, null=0, calibrated=False, central=central)

        opening = "With the published settings,"
        yield finding("streaming", f"{opening} {streaming}", self._published.streaming, central=True)
        yield finding("mistuning", f"{opening} {mistuning}", self._published.mistuning, central=True)
        for each in self._tuned.values():
            yield each._replace(text=f"With our settings, {each.text[0].lower()}{each.text[1:]}")

        opening = "With our settings, at"
        versions = {hz: version for (hz, _), version in self._elsewhere.items()}
        text = f"{opening} {_hertz(versions)}, where they were not tuned, {streaming}"
        yield finding("streaming", text, *(version.streaming for version in versions.values()))
        versions = {hz: version for (_, hz), version in self._elsewhere.items()}
        text = f"{opening} pitches of {_hertz(versions)}, where they were not tuned, {mistuning}"
        yield finding("mistuning", text, *(version.mistuning for version in versions.values()))


class _Version:
    """The poster's experiments under some settings.

    `streaming` and `mistuning` give, for each run, how sharp a boundary is: 1 if the model is wholly on one
    side of it before and wholly on the other after, and 0 if nothing changes there.
    """

    def __init__(self, settings: AttentionSettings, memo: Memo) -> None:
        outcomes = poster_outcomes(settings, memo)
        self.findings = _findings(outcomes, settings)
        far = by_run(outcomes, "streaming", "other_late")[["far_low", "far_high"]]
        self.streaming = self.findings["one_stream"].runs - far.max(axis=1, skipna=False)
        self.mistuning = self.findings["mistuned_fuses"].runs - self.findings["mistuned_segregates"].runs


def _findings(outcomes: pd.DataFrame, settings: AttentionSettings) -> Findings:
    return {each.metric: each for each in poster_findings(outcomes, settings)}


def _hertz(frequencies: Mapping[float, object]) -> str:
    return f"{listed([f'{hz:g}' for hz in sorted(frequencies)])} Hz"
