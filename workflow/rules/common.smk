import sys

sys.path.insert(0, str(Path(workflow.basedir) / "workflow"))

from sources import code, content
from stages import PLACE_PATTERN, Plan

from earmark.config import load_config, read_yaml
from earmark.resources import PROJECT

CONFIG = load_config(Path(workflow.basedir) / "config" / "config.yaml", config)
PLAN = Plan(CONFIG.model_dump(mode="json"))
EXPERIMENTS = ["music", "nature", "speech"]

# Each rule file adds its own products to these.
FIGURES = {}  # module of earmark.figures: names of its functions, each drawn from results/figures/<name>.csv
CLAIMS = []  # parts of replication.csv
MEASURES = []  # (stage, path) of each table of metrics that sweeps collect and `make verify` guards
PRODUCTS = []  # any other file that `make` builds; the report may show the tables among them


wildcard_constraints:
    place=PLACE_PATTERN,
    experiment="music|music2|nature|speech",
    trials="published|evaluation",
