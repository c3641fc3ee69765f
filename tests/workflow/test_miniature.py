"""The whole DAG in miniature, with a user's model and experiment, in a copy that the tests may edit."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from sounds import save, scene

from earmark._support.locks import run_lock
from earmark._support.resources import PROJECT
from earmark.registry import MODELS
from earmark.study.stats.verdicts import VERDICTS

pytestmark = pytest.mark.slow
PAPER = "results/metrics/paper.csv"


class Project:
    def __init__(self, folder):
        self.folder = folder
        for name in ("src", "workflow", "config", "docs", "envs"):
            shutil.copytree(PROJECT / name, folder / name)
        for name in ("Snakefile", "README.md"):
            shutil.copy(PROJECT / name, folder)
        (folder / "mine.py").write_text(
            "import numpy as np\n\ndef peak(samples, rate):\n    return np.abs(samples)\n"
        )
        rows = ["file,is_test,onset_s,offset_s,side"]
        for number in range(8):
            save(folder / f"{number}.wav", scene([3] * (number % 2), 4, seed=number))
            rows.append(f"{number}.wav,{number % 2},3,3.3,<b>{number // 4}")
        (folder / "beeps.csv").write_text("\n".join(rows))
        ours = f"models.peak: {folder}/mine.py:peak\nexperiments.beeps: {folder}/beeps.csv\n"
        (folder / "config/config.yaml").write_text(ours)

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
        return re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments, "--quiet", "host"), re.MULTILINE)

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
    assert ",".join(metrics).startswith(
        "metric,experiment,model,weights,value,ci_low,ci_high,published,trials"
    )
    assert {*MODELS, "peak"} <= set(metrics.model)
    usual = metrics.query("weights != 'per_experiment'")
    for name in ("dprime_tuned", "dprime_chance", "dprime_cv", "dprime_unseen", "auc", "peak_in_event"):
        assert (usual.query(f"metric == '{name}'").groupby("model").value.count() == 2 * 3 + 2).all()
    assert usual.query("metric == 'auc' and experiment == 'speech'").value.median() > 0.8
    assert usual.query("metric == 'auc' and experiment == 'beeps' and model == 'peak'").value.item() == 1


def test_a_users_model_is_in_every_table_that_compares_models(project):
    for file in project.folder.glob("results/*/*.csv"):
        models = set(pd.read_csv(file, low_memory=False).get("model", ()))
        assert "peak" in models or not models >= set(MODELS), file.name


def test_every_job_has_a_log_and_a_benchmark(project):
    logs = list(project.folder.glob("results/logs/*.log"))
    assert len(logs) > 40 and all("writes: results/" in log.read_text() for log in logs)
    assert {log.stem for log in logs} == {file.stem for file in project.folder.glob("results/benchmarks/*")}


def test_snakemakes_own_report_works(project):
    project.run("--report", "run.html")
    assert "models_compared" in (project.folder / "run.html").read_text("utf-8")


def test_the_order_of_the_rule_files_does_not_matter(project):
    lines = re.findall(
        r"^include: (?!.*(?:common|report)).*\n", (project.folder / "Snakefile").read_text(), re.MULTILINE
    )
    with project.edited("Snakefile", "".join(lines), "".join(reversed(lines))):
        assert project.jobs("--dry-run") == []


def test_a_failing_model_is_named_on_the_console_and_in_its_log(project):
    target = "results/scores/peak/published/beeps.csv"
    with project.edited("mine.py", "np.abs(samples)", "samples"):
        printed = project.run(target, at="failing", fails=True)
    assert "model peak: salience is 0 or more" in printed and "Traceback" not in printed
    assert "0 or more" in (project.folder / "failing/results/logs/score_peak_published_beeps.log").read_text()


def test_a_copy_that_imports_the_original_is_refused(project):
    command = [sys.executable, "-m", "snakemake", "verify", "--dry-run"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert done.returncode and f"imports Earmark from {PROJECT}" in done.stderr


def test_every_figure_has_its_data_and_every_claim_a_verdict(project):
    figures = list((project.folder / "results/figures").glob("*.png"))
    assert len(figures) > 15
    assert all(
        each.with_suffix(suffix).stat().st_size for each in figures for suffix in (".pdf", ".svg", ".csv")
    )
    claims = project.table("tables/replication.csv")
    assert set(claims.verdict) <= set(VERDICTS)
    assert claims.calibrated.any() and claims.claim.is_unique


def test_the_methods_follow_the_settings_that_ran(project):
    methods = (project.folder / "results/methods.txt").read_text("utf-8")
    assert "from 50 resamples" in methods and "beeps (4 test trials, 4 controls)" in methods
    assert f"The model peak used numpy {np.__version__}." in methods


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
        assert re.search(r"detect the events in your trials, use \w+, because", page.inner_text("#answer"))
        assert page.locator("h2").first.inner_text() == "What your change did"
        assert page.evaluate("[...document.images].every(image => image.alt.length > 30)")
        assert "side <b>1" in page.locator("#experiments").text_content()

        page.evaluate("document.querySelector('.trial audio').loop = true")
        page.locator(".trial svg").first.click()
        page.wait_for_function("document.querySelector('.trial audio').currentTime > 2.6")
        page.locator(".trial").nth(1).locator("svg").first.click()
        page.wait_for_function("document.querySelector('.trial audio').paused")
        page.evaluate("document.querySelector('.trial audio').currentTime = 0")
        page.wait_for_selector('.trial .cursor[transform="translate(0)"]', state="attached")

        failed = page.locator('[data-verdict="not reproduced"]')
        page.get_by_label("not reproduced").uncheck()
        assert not failed.first.is_visible()
        page.goto("about:blank")
        page.go_back()
        failed.first.wait_for(state="hidden")
        assert not page.get_by_label("not reproduced").is_checked()
        page.locator(f'a[href="#{failed.first.get_attribute("id")}"]').evaluate("link => link.click()")
        assert failed.first.is_visible()
        assert not page.locator('[data-verdict="needs listeners"]').first.is_visible()

        page.set_viewport_size({"width": 375, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert page.evaluate(
            "[...document.images].every(image => image.getBoundingClientRect().right <= 375)"
        )
        wide = page.locator("#detection .table.scrolls").first
        wide.evaluate("table => table.scrollLeft = 1000")
        assert wide.locator("tbody th").first.bounding_box()["x"] > 0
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
    assert {"fit_paper", "metrics", "report_page"} <= rules
    spared = ("stimuli", "audio", "features", "score_kayser", "score_adaptive", "measure_loudness")
    assert not [rule for rule in rules if rule.startswith(spared)]


def test_a_typo_in_the_config_names_its_key(project):
    with project.edited("config/defaults/paper.yaml", "gate: 4", "gaet: 4"):
        printed = project.run(fails=True)
    assert "paper.kalman.gaet: unknown key" in printed
    assert "Traceback" not in printed


def test_two_runs_do_not_share_a_folder(project):
    with run_lock(project.folder / ".snakemake"):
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
    printed = project.run(
        PAPER, *executor, "--quiet", "host", "--seconds-between-status-checks", "1", at="cluster"
    )
    assert "\nrule fit_paper:" in printed  # a local job would be a "localrule"
    assert (project.folder / "cluster" / PAPER).read_text() == (project.folder / PAPER).read_text()


def test_a_sweep_computes_only_what_is_new(project):
    def sweep(text):
        (project.folder / "mine.yaml").write_text(text)
        return sorted(project.jobs("sweep", "--config", "sweep=mine.yaml"))

    one_point = ["sweep", "sweep_paper"]
    assert sweep("{grid: {paper.kalman.gate: [4, 9]}, measures: [paper]}") == one_point
    assert sweep("{grid: {paper.kalman.gate: [4, 9, 16]}, measures: [paper]}") == one_point
    auc = (
        project.table("sweeps/mine/metrics.csv")
        .query("metric == 'auc' and model == 'paper'")
        .groupby("paper.kalman.gate")
        .value.agg(tuple)
    )
    assert auc.index.tolist() == [4, 9, 16] and auc.is_unique
    assert auc[4] == pytest.approx(tuple(project.table("metrics/paper.csv").query("metric == 'auc'").value))
    with project.edited("config/defaults/paper.yaml", "gate: 4", "gate: 9"):
        project.run(PAPER)
        assert auc[9] == pytest.approx(
            tuple(project.table("metrics/paper.csv").query("metric == 'auc'").value)
        )
    other_stimuli = sweep("{points: [{}, {stimuli.speech.foreground_db: [0, 3]}], measures: [loudness]}")
    assert other_stimuli == [
        "measure_loudness",
        "measure_peak",
        "score_loudness",
        "score_peak",
        "stimuli",
        "sweep",
    ]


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
    changes = [abs(float(now) - float(then)) for then, now in re.findall(r"from (\S+) to (\S+)", printed)]
    assert changes[0] == max(changes) > changes[-1]
    assert "the shipped `interaction` is not what the workflow fits" in printed
