"""Runs the study and a survey on a real Slurm with two nodes, kills and resumes both, and compares the
results with local runs. It needs root. Other arguments go to `earmark study`."""

import argparse
import os
import re
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
from slurm import NODES, slurm_cluster, wait_for

from earmark._support.resources import PROJECT

sys.path.insert(0, str(PROJECT / "tests"))
from field import record

EARMARK = (sys.executable, "-m", "earmark")
# What differs from run to run by its nature.
STUDY_RECORDS, SURVEY_RECORDS = {".written.json", "logs", "benchmarks"}, {"store"}
_began = time.monotonic()


class Run:
    """A command on one of the cluster's hosts."""

    def __init__(self, host, log, command):
        self._log, self._process = log, host.start(log, *command)

    def printed(self):
        return self._log.read_text(errors="replace")

    def steps(self):
        """How many of Snakemake's jobs are done, and of how many."""
        reports = re.findall(r"(\d+) of (\d+) steps", self.printed())
        return tuple(map(int, reports[-1])) if reports else (0, 0)

    def until(self, what, condition):
        def reached():
            if self._process.poll() is not None:
                fail(f"the run ended before {what}:\n{self.printed()[-3000:]}")
            return condition()

        return wait_for(what, reached, seconds=3600)

    def kill(self):
        for process in psutil.Process(self._process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()

    def status(self):
        return self._process.wait()

    def finish(self):
        if self.status():
            fail(f"{self._log.name} ends with:\n{self.printed()[-3000:]}")


def check_study(cluster, folder, arguments, local):
    def study(place, profile):
        return [*EARMARK, "study", folder / place, "--profile", profile, *arguments]

    command = study("study", "slurm")
    earlier = cluster.jobs().keys()
    first = Run(cluster.login, folder / "study-killed.log", command)
    first.until("a job was submitted", lambda: cluster.jobs().keys() - earlier)
    beside = Run(cluster.nodes[0], folder / "study-beside.log", command)
    refused = beside.status() and "another run is using this folder" in beside.printed()
    check(refused, "a second run, from another host, is refused")

    cluster.restart_slurmctld()
    done = first.steps()[0]
    first.until("a job finished after the restart", lambda: first.steps()[0] > done)
    if "Error" in first.printed():
        fail(f"a job failed:\n{first.printed().partition('Error')[2][:3000]}")
    say("ok: the run goes on after a restart of slurmctld")

    resumed, last_job = kill_and_resume(cluster, first, folder / "study.log", command, ".snakemake/scripts")
    left, planned = resumed.steps()[1], first.steps()[1]
    check(0 < left < planned, f"the resumed run needs {left} of the {planned} steps")
    check_nodes(cluster, last_job)
    again = Run(cluster.login, folder / "study-again.log", command)
    check(not again.status() and "Nothing to be done" in again.printed(), "a further run has nothing to do")
    if not local:
        Run(cluster.login, folder / "study-local.log", study("study-local", "local")).finish()
    compare(folder / "study" / "results", local or folder / "study-local" / "results", STUDY_RECORDS)


def check_survey(cluster, folder):
    for number in range(8):
        kinds = ["rising", "falling", "wind", ("bark", "boom")[number % 2], "rising"]
        record(folder / "card" / f"20200520_{number:02}0000.wav", kinds, number)
    survey, out = [*EARMARK, "survey", folder / "card", "--reel", "5", "-o"], folder / "survey"
    command = [*survey, out, "--profile", "slurm"]
    # With another option, since its jobs could otherwise leave the second run nothing to do.
    first = Run(cluster.login, folder / "survey-killed.log", [*command, "--skip", "1"])
    _, last_job = kill_and_resume(cluster, first, folder / "survey.log", command, "--part")
    check_nodes(cluster, last_job)
    # The command itself analyses whatever its jobs have left, which would hide their failure.
    stored = [path.stat().st_mtime for path in out.glob("store/sounds/*.npz")]
    ended = max(path.stat().st_mtime for path in out.glob("store/jobs/*.done"))
    check(len(stored) == 8 and max(stored) <= ended, "jobs analysed all 8 recordings")
    Run(cluster.login, folder / "survey-local.log", [*survey, folder / "survey-local"]).finish()
    compare(out, folder / "survey-local", SURVEY_RECORDS)


def kill_and_resume(cluster, first, log, command, marker):
    """Kill a run and start it again, while one job, which has `marker` in its command, is held at work.

    Return the finished second run, and the number of the first run's last job.
    """

    def pause_a_job():
        for process in (each for node in cluster.nodes for each in node.processes()):
            if process.name().startswith("python") and marker in " ".join(process.cmdline()):
                process.suspend()
                time.sleep(0.5)
                if process.status() == psutil.STATUS_STOPPED:
                    return process
        return None

    paused = first.until("a job was at work", pause_a_job)
    first.kill()
    time.sleep(1)  # for a submission that was on its way
    jobs = cluster.jobs()
    states = Counter(state.lower() for state in jobs.values())
    say(f"killed the controller, with {states['running']} jobs running and {states['pending']} queued")
    resumed = Run(cluster.login, log, command)

    def submitted():
        return max(cluster.jobs()) > max(jobs)

    resumed.until("it waited or submitted", lambda: "Waiting for" in resumed.printed() or submitted())
    time.sleep(5)
    check(not submitted(), "the resumed run submits nothing while the killed run's job is at work")
    paused.resume()
    resumed.finish()
    return resumed, max(jobs)


def check_nodes(cluster, last_job):
    jobs = [job for job in cluster.ended() if int(job["JobId"]) > last_job]
    states, nodes = (Counter(job[key] for job in jobs) for key in ("JobState", "NodeList"))
    check(set(states) == {"COMPLETED"}, f"all jobs of the resumed run succeed: {dict(states)}")
    check(set(nodes) == set(NODES), f"both nodes ran them: {dict(sorted(nodes.items()))}")


def compare(ours, local, records):
    names = [path.relative_to(ours) for path in sorted(ours.rglob("*")) if path.is_file()]
    names = [name for name in names if not records & set(name.parts)]
    different = [name for name in names if content(ours / name) != content(local / name)]
    summary = f"{len(names) - len(different):,} of {len(names):,} files are the local run's, byte for byte"
    wrong = [name for name in different if not rounded_alike(ours / name, local / name)]
    summary += f", and {len(different) - len(wrong)} more but for rounding"
    check(names and not wrong, summary + "".join(f"\n  not {name}" for name in wrong[:40]))


def rounded_alike(ours, local):
    """The job that compiles a model's kernels can round the last bit otherwise than those that load them."""
    if ours.suffix != ".csv" or not local.is_file():
        return False
    try:
        pd.testing.assert_frame_equal(pd.read_csv(ours), pd.read_csv(local), rtol=1e-6)
    except AssertionError:
        return False
    return True


def content(path):
    """A file's bytes, without the report's last section, which says when it was built and how quickly."""
    if not path.is_file():
        return None
    data = path.read_bytes().partition(b'<section id="provenance">')[0]
    # matplotlib names an SVG's clipping box by a digest of corners that it then rounds.
    return re.sub(rb"p[0-9a-f]{10}", b"", data) if path.suffix == ".svg" else data


def say(text):
    print(f"{time.monotonic() - _began:5.0f} s  {text}", flush=True)


def check(holds, claim):
    if not holds:
        fail(claim)
    say(f"ok: {claim}")


def fail(claim):
    sys.exit(f"FAILED: {claim}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--local", type=Path, metavar="DIR", help="compare with these results of a local run")
    parser.add_argument("--only", choices=["study", "survey"])
    options, arguments = parser.parse_known_args()
    if os.geteuid():
        parser.error("only root can make the hosts")
    if options.local and not options.local.is_dir():
        parser.error(f"{options.local}: no such folder")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    folder = Path(tempfile.mkdtemp(prefix="earmark-cluster-"))
    folder.chmod(0o755)  # for apt and munge
    say(f"working in {folder}, which is kept only if a check fails")
    with slurm_cluster(folder / "slurm") as cluster:
        say(f"{cluster.login.run('sinfo', '--version').strip()} is up, with {' and '.join(NODES)}")
        if options.only != "study":
            check_survey(cluster, folder)
        if options.only != "survey":
            check_study(cluster, folder, arguments, options.local)
    shutil.rmtree(folder)
    say("all checks passed")


if __name__ == "__main__":
    main()
