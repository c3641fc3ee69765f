from earmark.analysis.paper.trial_features import trial_features
from earmark.scenes.stimuli import Stimuli
from earmark.settings.features import FeatureSettings
from earmark.stores import save_store

settings = FeatureSettings(**snakemake.params.settings["features"])
save_store(trial_features(Stimuli.load(snakemake.input[0]), settings), snakemake.output[0])
