from joblog import snakemake

from earmark.study.experiments.stimuli import Stimuli

for stimuli, folder in zip(snakemake.input, snakemake.output, strict=True):
    Stimuli.load(stimuli).write_audio(folder)
