import runpy

import numpy as np
import pytest
from scipy import stats
from sounds import RATE, scene

import earmark
from earmark._support.resources import PROJECT
from earmark.models.drex.surprisal import Surprisal

PLAIN = runpy.run_path(str(PROJECT / "tests/models/drex/plain_drex.py"))
RNG = np.random.default_rng(0)
VALUES = np.r_[RNG.normal(0, 1, 40), RNG.normal(6, 0.2, 30), 1e4, RNG.normal(0, 3, 29)]
PRIOR_MEAN, PRIOR_VARIANCE = np.linspace(0, 2, 100), np.linspace(1, 4, 100)


def test_the_plain_equations_use_students_t():
    freedom, scale = np.arange(1, 101), np.sqrt(PRIOR_VARIANCE)
    found = PLAIN["student"](VALUES / 10, freedom, scale**2, PLAIN["student_factor"](freedom))
    np.testing.assert_allclose(found, stats.t.pdf(VALUES / 10, freedom, scale=scale), rtol=1e-10)


@pytest.mark.parametrize("hazard", [0.5, 0.01])
@pytest.mark.parametrize("most", [8, 255])
def test_surprisal_follows_the_equations_in_any_blocks(hazard, most):
    surprisal = Surprisal(2, hazard, most)
    columns = np.c_[VALUES, -VALUES], np.c_[PRIOR_MEAN, -PRIOR_MEAN], np.c_[PRIOR_VARIANCE, PRIOR_VARIANCE]
    parts = (slice(0, 1), slice(1, 1), slice(1, 44), slice(44, None))
    found = np.concatenate([surprisal.push(*(each[part] for each in columns)) for part in parts])
    np.testing.assert_allclose(found, PLAIN["surprisal"](*columns, hazard, most), rtol=1e-9)


@pytest.mark.parametrize("gain", [1e-5, 300])
def test_the_gain_does_not_matter(gain):
    plain, changed = (earmark.salience(each * scene(), RATE, "drex")["salience"] for each in (1, gain))
    assert plain.max() > 0.3
    np.testing.assert_allclose(changed, plain, atol=2e-3)


def test_what_its_section_leaves_out_is_as_for_the_papers_model():
    config = earmark.load_config({"drex.features.cochlea.integration_ms": 2})
    assert config.drex.features.cochlea == config.paper.features.cochlea.model_copy(
        update={"integration_ms": 2}
    )
    with pytest.raises(earmark.EarmarkError, match=r"drex\.features\.bin: unknown key"):
        earmark.load_config({"drex.features.bin": 2})
