import subprocess

import pytest
import run
from plan import ROWS, Race, Subject

MAKEFILE = "setup all paper sweep:\n\t@echo $@ $(ARGS) `ls` >> {log}; touch made-$@\n"


def command(title, code):
    return Subject(title, "command", f'python -c "{code}"')


@pytest.fixture
def bench(tmp_path):
    (tmp_path / "inputs").mkdir()
    return run.Bench(tmp_path / "inputs", [1])


def test_a_race_fails_if_its_sides_should_agree_and_do_not(bench, monkeypatch):
    one, same, other = (
        command("One", "print(1)"),
        command("Same", "print(2 - 1)"),
        command("Other", "print(2)"),
    )
    monkeypatch.setitem(ROWS, "agreeing", [Race(one, same, 1, same_output=True)])
    monkeypatch.setitem(ROWS, "differing", [Race(one, other, 1, same_output=True)])
    bench.row("agreeing")
    assert [timing["wall_s"] > 0 for timing in bench.timings] == [True, True]
    with pytest.raises(SystemExit, match="different events"):
        bench.row("differing")


@pytest.mark.parametrize(
    ("rows", "first_runs"),
    [
        (["sweep"], {"all": "Makefile", "sweep": "Makefile made-all"}),
        (
            ["make-paper", "make"],
            {"setup": "Makefile", "paper": "Makefile made-setup", "all": "Makefile made-setup"},
        ),
    ],
)
def test_the_study_is_made_in_a_fresh_copy_without_our_own_options(
    bench, tmp_path, monkeypatch, rows, first_runs
):
    project, log = tmp_path / "project", tmp_path / "log"
    subprocess.run(["git", "init", "--quiet", project], check=True)
    (project / "Makefile").write_text(MAKEFILE.format(log=log))
    (project / ".gitignore").write_text("made-*\n")
    (project / "made-earlier").touch()
    monkeypatch.setattr("places.PROJECT", project)
    monkeypatch.setenv("ARGS", "--rows")
    monkeypatch.setenv("MAKEFLAGS", "-- ARGS=--rows")
    for row in rows:
        bench.row(row)
    assert dict(line.split(" ", 1) for line in log.read_text().splitlines()[::-1]) == first_runs
