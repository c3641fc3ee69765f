"""Training the adaptive model on scenes whose events are known, and checking what it has learnt."""

from earmark._support.resources import PACKAGE

TRAINING_BANK = PACKAGE / "study" / "training" / "sounds"
UNSEEN = PACKAGE / "study" / "training" / "unseen"  # for each experiment, weights trained without its sounds
# The experiment that each group of the study's bank belongs to.
EXPERIMENT_OF = {
    "music": "music",
    "sustained": "music",
    "birds": "nature",
    "ambience": "nature",
    "speech": "speech",
}
