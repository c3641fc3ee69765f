from earmark.analysis.scores import score_trials
from earmark.models.weights import Weights
from earmark.scenes.stimuli import Stimuli

[(model, settings)] = snakemake.params.settings.items()
weights = Weights.load(snakemake.input.weights).arrays if snakemake.input.get("weights") else {}
score_trials(Stimuli.load(snakemake.input.stimuli), model, settings, weights).to_csv(
    snakemake.output[0], index=False
)
