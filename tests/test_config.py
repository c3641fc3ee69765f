import pytest

from earmark import EarmarkError, load_config


def test_nested_and_dotted_changes_apply_in_turn(tmp_path):
    (tmp_path / "a.yaml").write_text("paper:\n  kalman: {gate: 9, scalar_noise.sigma_w: 1e-4}\n", "utf-8-sig")
    kalman = load_config(tmp_path / "a.yaml", {"paper.kalman.gate": 16}).paper.kalman
    assert (kalman.gate, kalman.scalar_noise.sigma_w, kalman.scalar_noise.sigma_v) == (16, 1e-4, 0.06)
    assert load_config().paper.kalman.gate == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"paper": {"kalman": {"gaet": 4}}}, "paper.kalman.gaet: unknown key"),
        ({"papers.kalman.gate": 4}, "papers: unknown key"),
        ({"paper.kalman.gate": -1}, "paper.kalman.gate: .*greater than 0"),
        ({"paper.features.hop_ms": 30}, "hop_ms must divide"),
        ({"stimuli.bank": "nowhere"}, "stimuli.bank: .*no manifest.csv"),
        ("missing.yaml", "missing.yaml: No such file"),
    ],
)
def test_a_fault_names_its_key(change, message):
    with pytest.raises(EarmarkError, match=message):
        load_config(change)
