import pytest
from test_docs import examples


def test_the_library_example_follows_the_high_tones():
    names = {}
    exec(examples("attention.md", "python"), names)
    assert float(names["followed_hz"]) == pytest.approx(1400, rel=0.03)
