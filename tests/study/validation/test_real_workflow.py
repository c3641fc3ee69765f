import subprocess
import sys

import pandas as pd
import pytest
from sounds import save, scene

from earmark._support.resources import PROJECT
from earmark.registry import MODELS
from earmark.study.report.manual import keep_tables, with_figures


@pytest.mark.slow
def test_both_folders_are_scored_for_a_users_model_too(tmp_path):
    save(tmp_path / "2024/a.wav")
    (tmp_path / "2024/a.txt").write_text("3.0\t3.3\tbeep\n6.0\t6.3\tbeep\n")
    save(tmp_path / "esc/dog/1-1-A.wav", scene([3], 5))
    save(tmp_path / "esc/rain/1-2-A.wav", scene([], 5))
    (tmp_path / "mine.py").write_text(
        "def power(samples, rate):\n    return (samples**2).reshape(50, -1).sum(1)\n"
    )
    (tmp_path / "trials.csv").write_text(
        "file,is_test,onset_s,offset_s\n" + 2 * "2024/a.wav,1,3,3.3\nesc/rain/1-2-A.wav,0,,\n"
    )
    (tmp_path / "mine.yaml").write_text(
        "{builtin_experiments: false, experiments.beeps: trials.csv, models.power: 'mine.py:power'}"
    )
    study = [
        sys.executable,
        "-c",
        "from earmark.cli import main; main()",
        "study",
        ".",
        "--configfile",
        "mine.yaml",
    ]
    targets = ["labelled", "real", "--cores", "1", "--config", "labelled=2024", "esc10=esc"]
    done = subprocess.run([*study, *targets], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    for name, measure in (("labelled", "onset_auc"), ("real", "auc")):
        table = pd.read_csv(tmp_path / f"results/tables/{name}.csv")
        assert {*MODELS, "power", "PCEN"} <= set(table["model"])
        assert set(table.query("model == 'power'")[measure]) == {1}


def test_accepting_without_the_recordings_keeps_their_figures(tmp_path):
    reference = tmp_path / "reference"
    reference.mkdir()
    (reference / "labelled.csv").write_text(
        "set,model,onset_auc\n(mean),adaptive,0.91\n(mean),paper,0.82\n(mean),mine,0.83\n(mean),PCEN,0.94\n"
        "(mean),adaptive --every-sound,0.99\n"
    )
    (reference / "real.csv").write_text("model,unseen_auc\nadaptive,0.75\npaper,0.76\nPCEN,0.57\n")
    keep_tables([str(PROJECT / "config/reference/paradigms.csv")], reference)
    page = with_figures("<!-- generated: real-headlines -->\n<!-- /generated -->", reference)
    assert "| 0.910 | 0.830, `mine` | 0.940 |" in page and "| 0.750 | 0.760, `paper` | 0.570 |" in page
