import sys

sys.path.insert(0, str(Path(workflow.basedir, "workflow", "lib")))

from sources import code
from stages import PLACE_PATTERN
from study import ENVIRONMENT, REFERENCE, Figures, load_study

from earmark._support.resources import PACKAGE, PROJECT
from earmark._support.sources import content
from earmark.study import folder as results_folder
from earmark.study.experiments.registry import BUILTIN, EVALUATION, POOLED, PUBLISHED
from earmark.registry import DEFAULT_MODEL
from earmark._support.yaml_files import read_yaml

STUDY = load_study(Path(workflow.basedir), config)
PUBLISHED_METRICS = read_yaml(PROJECT / "config" / "published" / "model.yaml")


onstart:
    results_folder.back_up_others(Path("results"))
    for prepare in STUDY.before_jobs:
        prepare()


onsuccess:
    results_folder.record(Path("results"))


onerror:
    results_folder.record(Path("results"))


wildcard_constraints:
    place=PLACE_PATTERN,
    experiment="|".join(STUDY.experiments),
    trials=f"{PUBLISHED}|{EVALUATION}",
