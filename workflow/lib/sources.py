"""A digest of the source that a job runs. As a rule's param, it reruns the job when that source changes."""

from functools import cache

from earmark._support.resources import PROJECT
from earmark._support.sources import content, imported
from earmark.registry import file_of

SCRIPTS = PROJECT / "workflow" / "scripts"


@cache
def code(script: str, *sources: str) -> str:
    """Digest a workflow script, the `sources` that it loads by name, and whatever of ours they import.

    A source is a module, `MODULE:NAME` or `FILE.py:NAME`.
    """
    return content(*sorted(imported(SCRIPTS / script, *map(file_of, sources))))
