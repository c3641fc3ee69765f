import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from playwright.sync_api import sync_playwright

from earmark.cli import main
from earmark.config import load_config
from earmark.study.experiments.registry import BUILTIN
from earmark.study.listening.keeping import kept_copy

SMALL = """
stimuli:
  speech: {repetitions: 1, controls: 6, duration_s: 2}
  music2: {repetitions: 1, controls: 6, duration_s: 2}
listening:
  training: {tests: 1, controls: 1}
  session: {pause_s: 0, break_every: 3}
"""


def write_own_experiment(folder):
    """Six trials as a user might have them: any rate, channels, length and level, and awkward factors."""
    rows, rng = ["file,is_test,onset_s,offset_s,SNR (dB),subject,order"], np.random.default_rng(0)
    (folder / "wav").mkdir()
    for at, (rate, channels) in enumerate(
        [(8000, 1), (22050, 2), (192_000, 1), (16000, 3), (8000, 9), (8000, 1)]
    ):
        sound = rng.normal(0, 0.5 if at == 1 else 0.02, (round(rate * (0.5 + at / 50)), channels))
        soundfile.write(folder / "wav" / f"own-00{6 - at}.wav", sound, rate, "FLOAT")
        event = f"yes,0.1,0.2,{-6 * (at % 2)},{['None', '=dog'][at // 2]},{at % 2}" if at < 4 else "no,,,,,"
        rows.append(f"wav/own-00{6 - at}.wav,{event}")
    (folder / "trials.csv").write_text("\n".join(rows))
    return folder / "trials.csv"


@pytest.fixture(scope="session")
def config_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "small.yaml"
    path.write_text(f"{SMALL}experiments: {{Own: {write_own_experiment(path.parent)}}}")
    return path


@pytest.fixture(scope="session")
def config(config_file):
    return load_config(config_file)


@pytest.fixture(scope="session")
def pristine(tmp_path_factory, config):
    folder = tmp_path_factory.mktemp("pristine")
    for experiment in ("speech", "music2"):
        kept_copy(folder, BUILTIN[experiment], config)
    return folder


@pytest.fixture
def folder(tmp_path, pristine):
    """An answers folder with the sounds of small speech and music2 experiments, and no answers."""
    return shutil.copytree(pristine, tmp_path / "answers")


@pytest.fixture
def earmark(capsys, folder, config_file):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments), "--answers", str(folder), "--config", str(config_file)])
        return stopped.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def listen(folder, config_file):
    """Start `earmark listen` on that folder, and return its process and address."""
    processes = []

    def start(experiment, port=0, folder=folder):
        options = ["--answers", folder, "--config", config_file, "--port", str(port)]
        command = [
            sys.executable,
            "-c",
            "from earmark.cli import main; main()",
            "listen",
            experiment,
            *options,
        ]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return processes[-1], processes[-1].stdout.readline().split()[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(has_touch=True), []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors
