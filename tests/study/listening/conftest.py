import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import yaml

from earmark.cli import main
from earmark.config import load_config
from earmark.study.experiments.registry import BUILTIN
from earmark.study.listening.keeping import copy_named, kept_copy
from earmark.study.listening.server import application
from earmark.study.listening.setting_up import open_store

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

    def start(experiment, port=0, folder=folder, config_file=config_file):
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


@pytest.fixture
def page(browser):
    context, errors = browser.new_context(has_touch=True), []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    context.close()
    assert not errors


@pytest.fixture
def own(tmp_path):
    """Write a config with a task for some tones, and return it. Tone n is 100 n Hz; a table may be given."""

    def write(task, table=None, tones=4, seconds=0.3):
        time = np.arange(round(seconds * 8000)) / 8000
        for number in range(1, tones + 1):
            soundfile.write(tmp_path / f"{number}.wav", 0.1 * np.sin(2 * np.pi * 100 * number * time), 8000)
        table = table or "file\n" + "".join(f"{number}.wav\n" for number in range(1, tones + 1))
        (tmp_path / "tones.csv").write_text(table)
        for role in ("practice", "catch"):
            if isinstance(task.get(role), str):
                (tmp_path / f"{role}.csv").write_text(task[role])
                task = task | {role: str(tmp_path / f"{role}.csv")}
        config = {
            "experiments": {"tones": str(tmp_path / "tones.csv")},
            "listening": {"tasks": {"tones": task}, "session": {"pause_s": 0, "level_db": 0}},
        }
        (tmp_path / "tones.yaml").write_text(yaml.safe_dump(config))
        return tmp_path / "tones.yaml"

    return write


@pytest.fixture
def serve(own, folder):
    """Return the application that `listen` would serve for those tones."""

    def start(task, *arguments, trusts_ids=False, **options):
        config, said = load_config(own(task, *arguments, **options)), []
        store = open_store(copy_named("tones", folder, config, said.append), config, said.append)
        return application(store, config.listening.session, "127.0.0.1", trusts_ids=trusts_ids)

    return start
