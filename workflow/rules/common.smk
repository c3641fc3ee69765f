import sys

sys.path.insert(0, str(Path(workflow.basedir, "workflow", "lib")))

from locking import lock_folder
from preloading import serve_jobs
from sources import code
from stages import PLACE_PATTERN
from study import ENVIRONMENT, REFERENCE, load_study

from earmark._support.resources import PACKAGE, PROJECT
from earmark._support.sources import content
from earmark.study.experiments.registry import BUILTIN, EVALUATION, POOLED, PUBLISHED
from earmark.study.training import weights as training
from earmark._support.yaml_files import read_yaml

# The report takes every results/figures/*.png, results/tables/*.csv and results/claims/*.csv that a rule makes.
STUDY = load_study(workflow)
lock_folder(workflow)


onstart:
    serve_jobs(workflow)


wildcard_constraints:
    place=PLACE_PATTERN,
    experiment="|".join(STUDY.experiments),
    trials=f"{PUBLISHED}|{EVALUATION}",
