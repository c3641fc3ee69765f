import sys

from earmark._support.resources import PROJECT

# The benchmark's scripts import each other by name, as peers' environments must.
sys.path.append(str(PROJECT / "benchmarks"))
