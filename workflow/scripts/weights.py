from pathlib import Path

from earmark.analysis.paper.calibration import Calibration, pooled_weights
from earmark.models.weights import Weights
from earmark.settings.paper import InteractionSettings
from earmark.stores import load_store

settings = snakemake.params.settings
calibration = Calibration(load_store(snakemake.input[0]), InteractionSettings(**settings["interaction"]))
fits = calibration.fits(settings["folds"])
fits.to_csv(snakemake.output.fits, index=False)
Weights("paper", pooled_weights(fits)).save(snakemake.output.pooled)
for path in snakemake.output.scores:
    calibration.scores(fits, Path(path).stem).to_csv(path, index=False)
