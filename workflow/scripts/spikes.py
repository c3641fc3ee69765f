from earmark.analysis.paper.trial_spikes import trial_spikes
from earmark.settings.paper import KalmanSettings, ScaleSettings
from earmark.stores import load_store, save_store

settings = snakemake.params.settings
scale, kalman = ScaleSettings(**settings["scale"]), KalmanSettings(**settings["kalman"])
save_store(trial_spikes(map(load_store, snakemake.input), scale, kalman), snakemake.output[0])
