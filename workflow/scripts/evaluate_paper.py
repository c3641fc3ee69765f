from pathlib import Path

import pandas as pd

from earmark.analysis.paper.calibration import Calibration
from earmark.settings.paper import InteractionSettings
from earmark.stores import load_store

settings = InteractionSettings(**snakemake.params.settings["interaction"])
calibration = Calibration(load_store(snakemake.input.spikes), settings)
fits = pd.read_csv(snakemake.input.fits).query("fit in ['all', 'unseen']")
for path in snakemake.output:
    calibration.scores(fits, Path(path).stem).to_csv(path, index=False)
