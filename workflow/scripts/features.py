from joblog import snakemake

from earmark._support.stores import save_store
from earmark.hearing.settings import FeatureSettings
from earmark.study.experiments.registry import load_trials
from earmark.study.stages.features import trial_features

settings = [FeatureSettings(**each) for each in snakemake.params.features]
outputs = iter(snakemake.output)  # for each experiment, a store for each of the settings
for folder in snakemake.input:
    for store in trial_features(load_trials(folder), settings):
        save_store(store, next(outputs))
