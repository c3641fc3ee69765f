from earmark.analysis.paper.walkthrough import walkthrough_tables
from earmark.models.weights import Weights
from earmark.scenes.stimuli import Stimuli
from earmark.settings.paper import PaperSettings

music, weights = Stimuli.load(snakemake.input.stimuli), Weights.load(snakemake.input.weights)
for name, table in walkthrough_tables(
    music, PaperSettings(**snakemake.params.settings), weights.arrays
).items():
    table.to_csv(snakemake.output[name], index=False, float_format="%.5g")
