"""The whole DAG in miniature, in a copy of the project that the tests may edit."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from earmark.resources import PROJECT

pytestmark = pytest.mark.slow
PAPER = "results/metrics/paper.csv"


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name in ("src", "workflow", "config", "docs"):
            shutil.copytree(PROJECT / name, folder / name)
        for name in ("Snakefile", "README.md"):
            shutil.copy(PROJECT / name, folder)

    def start(self, *arguments, at="."):
        command = [sys.executable, "-c", "from earmark.cli import main; main()", "study", at, *arguments]
        return subprocess.Popen(
            [*command, "--configfile", "config/miniature.yaml"],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(self.folder / "src")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, at=".", fails=False):
        process = self.start(*arguments, at=at)
        printed = process.communicate(timeout=1500)[0]
        assert bool(process.returncode) == fails, printed[-5000:]
        return printed

    def jobs(self, *arguments):
        return re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments), re.MULTILINE)

    def table(self, path):
        return pd.read_csv(self.folder / "results" / path)

    @contextmanager
    def edited(self, path, old, new):
        before = (self.folder / path).read_text()
        assert old in before
        (self.folder / path).write_text(before.replace(old, new))
        try:
            yield
        finally:
            (self.folder / path).write_text(before)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    project.run("--cores", "2")
    return project


def test_every_model_is_measured_on_both_sets(project):
    metrics = project.table("tables/metrics.csv")
    assert ",".join(metrics) == "metric,experiment,model,weights,value,ci_low,ci_high,published,trials"
    for name in ("dprime_tuned", "dprime_chance", "dprime_cv", "auc", "peak_in_event", "rho_strength"):
        assert metrics.query(f"metric == '{name}'").value.count() == 3 * 5 * 2
    assert (
        metrics.query("metric == 'auc' and experiment == 'speech' and model != 'kayser'").value > 0.8
    ).all()


def test_every_figure_has_its_data_and_every_claim_a_verdict(project):
    figures = list((project.folder / "results/figures").glob("*.png"))
    assert len(figures) > 15
    assert all(each.with_suffix(suffix).stat().st_size for each in figures for suffix in (".pdf", ".csv"))
    claims = project.table("tables/replication.csv")
    assert set(claims.verdict) <= {"reproduced", "same direction", "not reproduced", "needs listeners"}
    assert claims.calibrated.any() and claims.claim.is_unique


def test_the_report_works_offline_in_a_browser(project, tmp_path):
    alone = shutil.copy(project.folder / "results/report.html", tmp_path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        page.goto(f"file://{alone}")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list((project.folder / "results/figures").glob("*.png")))
        assert all(widths)
        page.locator(".trial svg").first.click()
        page.wait_for_function("document.querySelector('.trial audio').currentTime > 2.6")
        assert not faults


def test_a_second_run_has_nothing_to_do(project):
    assert project.jobs() == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("config/defaults/paper.yaml", "gate: 4", "gate: 9"),
        ("src/earmark/models/paper/tracking.py", "<= gate", "< gate"),
    ],
)
def test_a_change_reruns_what_depends_on_it_and_nothing_else(project, path, old, new):
    with project.edited(path, old, new):
        rules = set(project.jobs("--dry-run"))
    assert {"spikes", "weights", "metrics", "report_page"} <= rules
    assert not {"stimuli", "audio", "features", "score_kayser", "score_adaptive", "measure_loudness"} & rules


def test_a_typo_in_the_config_names_its_key(project):
    with project.edited("config/defaults/paper.yaml", "gate: 4", "gaet: 4"):
        printed = project.run(fails=True)
    assert "paper.kalman.gaet: unknown key" in printed
    assert "Traceback" not in printed


def test_two_runs_do_not_share_a_folder(project):
    with (project.folder / ".snakemake/run.lock").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another run is using this folder" in project.run(PAPER, "--force", fails=True)
    assert (project.folder / PAPER).exists()


def test_a_killed_run_on_one_core_resumes_to_the_same_numbers(project):
    process = project.start(PAPER, "--cores", "1", at="killed")
    while not list(project.folder.glob("killed/results/features/*/*")):
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    project.run(PAPER, "--cores", "1", at="killed")
    assert (project.folder / "killed" / PAPER).read_text() == (project.folder / PAPER).read_text()


def test_a_cluster_executor_gives_the_same_numbers(project):
    executor = ("--executor", "cluster-generic", "--cluster-generic-submit-cmd", "bash", "--jobs", "2")
    printed = project.run(PAPER, *executor, "--seconds-between-status-checks", "1", at="cluster")
    assert "\nrule spikes:" in printed  # a local job would be a "localrule"
    assert (project.folder / "cluster" / PAPER).read_text() == (project.folder / PAPER).read_text()


def test_a_sweep_computes_only_what_is_new(project):
    def sweep(text):
        (project.folder / "mine.yaml").write_text(text)
        return sorted(project.jobs("sweep", "--config", "sweep=mine.yaml"))

    one_point = ["measure_paper", "spikes", "sweep", "weights"]
    assert sweep("grid: {paper.kalman.gate: [4, 9]}") == one_point
    assert sweep("grid: {paper.kalman.gate: [4, 9, 16]}") == one_point
    auc = (
        project.table("sweeps/mine/metrics.csv")
        .query("metric == 'auc'")
        .groupby("paper.kalman.gate")
        .value.agg(tuple)
    )
    assert auc.index.tolist() == [4, 9, 16] and auc.is_unique
    assert auc[4] == pytest.approx(tuple(project.table("metrics/paper.csv").query("metric == 'auc'").value))
    other_stimuli = sweep("{points: [{}, {stimuli.speech.foreground_db: [0, 3]}], measures: [loudness]}")
    assert other_stimuli == ["measure_loudness", "score_loudness", "stimuli", "sweep"]


def test_the_guard_catches_a_wrong_gate_and_keeps_its_floors(project):
    floors = project.folder / "config/reference/floors.yaml"
    floors.write_text("published: {paper: {auc: {speech: 1.1}}}")
    assert "below its floor" in project.run("accept", fails=True)
    floors.write_text("published: {paper: {auc: {speech: 0.5}}}")
    project.run("accept")
    assert "match their references" in project.run("verify")
    with project.edited("config/defaults/paper.yaml", "gate: 4", "gate: 2"):
        printed = project.run("verify", fails=True)
    assert re.search(r"published paper pooled \w+ mean_test_score: moved from", printed)
    assert "the shipped `interaction` is not what the workflow fits" in printed
