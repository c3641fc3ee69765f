"""Keeps other runs out of the study's folder, and makes a killed run safe to resume."""

import atexit
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from snakemake import persistence

from earmark._support.leases import RUN_VARIABLE, job_lease, run_lease
from earmark.errors import EarmarkError

_held = ExitStack()
atexit.register(_held.close)


def lock_folder(workflow: Any) -> None:
    """Call this as the Snakefile is read, which is before Snakemake looks at any output."""
    if not workflow.is_main_process:
        join_run(workflow)
        _leave_outputs_incomplete()
    elif not workflow.output_settings.dryrun:
        try:
            _held.enter_context(run_lease(Path(".snakemake", "leases")))
        except EarmarkError as error:
            # --summary, --lint and the like execute nothing, and may look on. `onstart` would be too late:
            # by then Slurm's executor is set to remove the empty log folders of the other run's queued jobs.
            refusal = f"Error: {error}"
            workflow.execute = lambda *_, **__: sys.exit(refusal)
        else:
            workflow.register_envvars(RUN_VARIABLE)


def join_run(workflow: Any) -> None:
    """Hold a job's lease for this Snakemake process, which deletes outputs before a job and if it fails."""
    try:
        _held.enter_context(job_lease())
    except EarmarkError as error:
        sys.exit(f"Error: {error}")
    workflow.register_envvars(RUN_VARIABLE)


def _leave_outputs_incomplete() -> None:
    """Only the controller records the config and code behind an output, so only it may call one complete.

    Otherwise the output of a job that outlives its controller would be kept through every later change.
    """

    async def finished(self: Any, job: Any) -> None:
        pass

    base = getattr(persistence, "PersistenceBase", None) or persistence.Persistence  # by Snakemake's version
    base.finished = finished
