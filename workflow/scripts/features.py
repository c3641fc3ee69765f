from joblog import snakemake

from earmark._support.stores import save_store
from earmark.hearing.settings import FeatureSettings
from earmark.study.experiments.registry import load_trials
from earmark.study.stages.features import trial_features

settings = FeatureSettings(**snakemake.params.features)
save_store(trial_features(load_trials(snakemake.input[0]), settings), snakemake.output[0])
