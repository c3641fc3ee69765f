import pandas as pd
import pytest

import earmark
from earmark._support.resources import PROJECT
from earmark._support.tables import write_csv
from earmark.study.attention import figures
from earmark.study.attention.beyond import beyond_outcomes
from earmark.study.attention.departures import CAP, HOLD, NARROWED, READOUT, as_published
from earmark.study.attention.findings import NAMES, claims, metrics, poster_findings
from earmark.study.attention.listeners import beyond_findings
from earmark.study.attention.outcomes import outcome_table
from earmark.study.attention.poster import poster_outcomes
from earmark.study.attention.summaries import summarise

MINIATURE = earmark.load_config(PROJECT / "config" / "miniature.yaml").attention


TUNED = earmark.load_config({"attention.poster.runs": 1}).attention


def findings(settings):
    return {each.metric: each for each in poster_findings(poster_outcomes(settings), settings)}


def test_the_posters_findings_hold():
    found = findings(TUNED.changed({"poster.runs": 3}))
    assert list(found) == list(NAMES)
    assert [metric for metric, each in found.items() if not each.holds] == ["shift_peak_hz"]
    assert found["shift_peak_hz"].estimate.value == pytest.approx(0.69, abs=0.1)


@pytest.mark.parametrize(
    ("key", "value", "lost"),
    [
        ("interest.width", 3, "one_stream"),
        ("links.harmonicity", 0.46, "mistuned_fuses"),
        ("links.harmonicity", 0, "mistuned_segregates"),
        ("links.age_difference", 1, "captors"),
        ("interest.rival_weight", 1, "harmonic_alone"),
    ],
)
def test_a_finding_is_lost_without_its_mechanism(key, value, lost):
    assert not findings(TUNED.changed({f"model.{key}": value}))[lost].holds


@pytest.mark.parametrize(
    ("departure", "lost"),
    [(HOLD, "selects_low"), (NARROWED, "harmonic_alone"), (READOUT, "shift_peak_percent")],
)
def test_a_finding_is_lost_without_the_departure_made_for_it(departure, lost):
    undone = TUNED.changed(departure.published)
    assert departure.in_force(TUNED) and not departure.in_force(undone)
    assert claims([findings(undone)[lost]])["verdict"][0] == "not reproduced"


def test_as_published_has_the_published_values():
    published, capped = as_published(TUNED), as_published(TUNED, CAP)
    interest, design = published.model.interest, published.poster.complex
    assert (interest.width, interest.hold_frames, interest.rival_weight, interest.start) == (3, 0, 1, 0)
    assert interest.follows_firing and not design.narrowed_start and not design.weighted_pitch
    assert published.model.links.harmonicity == 0.46
    assert published.model.network.excitation_cap > published.model.periphery.channels
    assert capped == published.changed({"model.network.excitation_cap": 2})


def test_the_published_width_also_fails_if_segments_drive_the_build_up():
    lenient = as_published(TUNED).changed({"model.interest.follows_firing": False})
    assert not findings(lenient)["one_stream"].holds


def test_runs_that_cannot_be_measured_reproduce_nothing():
    silent = findings(TUNED.changed({"model.network.input_high": -5})).values()
    assert set(claims(silent)["verdict"]) == {"not reproduced"}


def test_a_model_that_flips_as_the_listeners_do_would_reproduce_them():
    rows = [("map", time, "2", 0) for time in ("0.06", "0.15")]
    rows += [("switch", name, "split_s", 0) for name in ("switch", "throughout")]
    for offset in (-0.01, 0, 0.01):
        for semitones, share, _ in MINIATURE.beyond.bistability.listeners:
            rows.append(("bistability", f"{semitones:g}", "one_stream", share + offset))
    found = {each.metric: each for each in beyond_findings(outcome_table(rows), MINIATURE)}
    assert found["one_stream_fall"].estimate.value == pytest.approx(0.68 - 0.38)
    assert claims([found["rarer_percept"]])["verdict"][0] == "reproduced"


def test_intervals_out_of_order_are_refused():
    with pytest.raises(earmark.EarmarkError, match="rising interval"):
        earmark.load_config({"attention.beyond.bistability.listeners": [[3, 0.5, 0], [3, 0.4, 0]]})


def test_the_miniature_gives_its_metrics_tables_and_figures(tmp_path):
    beyond = beyond_outcomes(MINIATURE)
    values = metrics(beyond_findings(beyond, MINIATURE), beyond).set_index("metric")["value"]
    assert values["restart_s"] > 0
    assert values["sir_gain_db_low_tones_from_high"] > 20 and values["sir_gain_db_voice_from_tone"] > 3

    tables, drawings = summarise(pd.concat([poster_outcomes(MINIATURE), beyond]), MINIATURE, earmark.Stream)
    lost = tables["departures"].set_index("departure_undone")["findings_lost"]
    assert lost["The wider focus"] == "close tones are one stream"
    assert tables["one_stream"]["model"].iloc[[0, -1]].tolist() == [1, 0]
    assert tables["capture"]["captured"].tolist() == [0, 1]
    assert tables["findings"]["no_effect"].notna().all()
    versions = tables["versions"].set_axis(NAMES).filter(like="verdict")
    assert versions.loc["captors"].tolist() == ["not reproduced", "reproduced", "reproduced"]
    assert versions.loc["harmonic_alone"].tolist() == ["not reproduced", "not reproduced", "by construction"]
    for name, table in drawings.items():
        write_csv(table, tmp_path / "figure.csv")
        figure = getattr(figures, f"attention_{name}")(pd.read_csv(tmp_path / "figure.csv"))
        assert any(axes.has_data() for axes in figure.axes)
