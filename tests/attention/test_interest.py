import numpy as np
import pytest

from earmark import load_config
from earmark.attention.grouping import Segments
from earmark.attention.interest import Interest


def push(centre, focus, **changes):
    settings = load_config({"attention.model.interest": changes}).attention.model
    focus = np.broadcast_to(np.asarray(focus, float), len(centre)).copy()
    return Interest(settings).push(Segments(centre, centre, centre, centre), focus)


def sounding(frames, *channels):
    centre = np.zeros((frames, 128), bool)
    centre[:, list(channels)] = True
    return centre


def test_build_up_grows_holds_and_decays_at_the_published_rates():
    _, level = push(np.vstack([sounding(1000, 60), sounding(700)]), 60)
    assert level[999] == pytest.approx(1 - (1 - 0.0015) ** 1000, rel=1e-5)
    assert level[-1] == pytest.approx((1 - (1 - 0.0015) ** 1200) * (1 - 0.0025) ** 500, rel=1e-5)


def test_weights_are_the_published_gaussian_without_rivalry():
    weights, level = push(sounding(500, 60, 70), 60.5, rival_weight=1)
    gaussian = np.exp(-((np.arange(128) - 60.5) ** 2) / (2 * 9**2))
    np.testing.assert_allclose(weights, 1 - level[:, None] * (1 - gaussian), atol=1e-6)


def test_only_the_nearest_segment_keeps_its_interest():
    weights, _ = push(sounding(1, 60, 66), 62, start=1)
    assert weights[0, 59:62].min() > 0.9 and weights[0, 65:68].max() == 0


def test_without_a_focus_every_weight_is_one():
    assert (push(sounding(900, 60), np.nan)[0] == 1).all()


@pytest.mark.parametrize(("to", "reset", "restarts"), [(90, 1, True), (65, 1, False), (90, 0, False)])
def test_a_far_move_restarts_the_build_up(to, reset, restarts):
    _, level = push(sounding(2000, 60), np.repeat([60, to], 1000), reset=reset)
    assert (level[1000] < 0.01) == restarts
