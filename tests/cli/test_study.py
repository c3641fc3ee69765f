import os

import pytest


def test_options_reach_snakemake_with_either_spelling_of_a_config_file(earmark, tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(command))
    (tmp_path / "mine.yaml").touch()
    for folder, option in (("a", "--configfile"), ("b", "--config")):
        assert earmark("study", folder, option, "mine.yaml", "-np", "target", "--cores", 3).status == 0
        command = commands.pop()
        assert command[command.index("--configfile") + 1] == str(tmp_path / "mine.yaml")
        assert command[-6:] == ["--directory", str(tmp_path / folder), "-np", "target", "--cores", "3"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-n", "run"], "folder first"),
        (["run", "--configfile", "gone.yaml"], "No such file"),
    ],
)
def test_refusals(earmark, tmp_path, monkeypatch, arguments, message):
    monkeypatch.delattr(os, "execv")
    status, _, err = earmark("study", *arguments)
    assert (status, message in err) == (1, True)
