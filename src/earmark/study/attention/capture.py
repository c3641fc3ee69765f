"""The two papers joined: does a deviant in the unattended stream capture attention?"""

from collections.abc import Callable

import pandas as pd

from earmark.attention.listener import SalienceStream
from earmark.study.attention.outcomes import Outcome, Simulation, outcome_table, repeats
from earmark.study.attention.settings import AttentionSettings
from earmark.study.attention.stimuli import render, triplets
from earmark.study.replay import Memo

# Scored at the end of the sequence, when attention has had time to narrow again.
SCORED_TRIPLETS = 2


def capture(
    settings: AttentionSettings, new_stream: Callable[[float], SalienceStream]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the outcomes by the deviant's gain, and pictures of a standard and a deviant.

    Runs begin on the low and on the high tones in turn. `new_stream` makes a salience model for a rate.
    """
    aba, design, rate = settings.poster.streaming, settings.beyond.capture, settings.model.periphery.rate
    low, high = triplets(aba, aba.repetition_s, design.semitones, design.triplets)
    rows: list[Outcome] = []
    pictures = []
    memo: Memo = {}
    for index, (model, tones) in enumerate(repeats(settings, settings.beyond.runs)):
        held, other = (high, low[::2]) if index % 2 else (low[::2], high)
        focus = [(0, held[0].hz), (design.steered_from_triplet * 4 * aba.repetition_s, None)]
        for gain_db in design.deviant_gains_db:
            deviant = other[design.deviant_triplet]
            sequence = [tone._replace(gain_db=gain_db) if tone == deviant else tone for tone in low + high]
            run = Simulation(render(sequence, tones, rate), model, focus, new_stream(rate), memo=memo)
            for measure, stream in (("held_attended", held), ("other_attended", other)):
                rows.append(
                    (
                        "capture",
                        f"{gain_db:g}",
                        measure,
                        run.attended_shares(stream[-SCORED_TRIPLETS:]).mean(),
                    )
                )
            if index == 0 and gain_db in (0, design.shown_gain_db):
                title = (
                    f"The high tone at {deviant.start_s:.1f} s is {gain_db:g} dB louder"
                    if gain_db
                    else "Standards only"
                )
                pictures.append(run.picture(title))
    return outcome_table(rows), pd.concat(pictures)
