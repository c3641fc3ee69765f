"""The examples of docs/labels.md, run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from sounds import BEEP_S, save, scene

from earmark._support.resources import PROJECT


@pytest.mark.slow
def test_labels_page(tmp_path, monkeypatch):
    for seed, name in enumerate(["field/north", "field/south", "story", "bids/sub-01_task-x_audio"]):
        save(tmp_path / f"{name}.wav", scene(seed=seed))
    for name in ("north", "south"):
        (tmp_path / f"field/{name}.txt").write_text(f"3\t{3 + BEEP_S}\tbeep\n6\t{6 + BEEP_S}\tbeep\n")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    page = (PROJECT / "docs" / "labels.md").read_text(encoding="utf-8")
    script = "\n".join(re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], check=True, cwd=tmp_path)
    assert pd.read_csv(tmp_path / "scores.csv")[["labels", "recall"]].to_numpy().tolist() == [[3, 1]]
