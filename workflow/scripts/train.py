from pathlib import Path

from earmark.models.weights import Weights
from earmark.settings.adaptive import AdaptiveSettings
from earmark.settings.stimuli import StimuliSettings
from earmark.training.examples import training_bags
from earmark.training.learning import learn

settings = AdaptiveSettings(**snakemake.params.settings["adaptive"])
bags = training_bags(settings, StimuliSettings(**snakemake.params.settings["stimuli"]))
Weights("adaptive", learn(bags, settings.training)).save(snakemake.output.all)
for path in map(Path, snakemake.output.unseen):
    Weights("adaptive", learn([bag for bag in bags if path.stem not in bag.used], settings.training)).save(
        path
    )
