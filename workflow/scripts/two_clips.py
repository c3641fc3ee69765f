from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.study.experiments.stimuli import read_trials
from earmark.study.results import read_result
from earmark.study.salience.two_clips import model_answers

scores = dict(zip(snakemake.params.models, map(read_result, snakemake.input.scores), strict=True))
write_csv(model_answers(read_trials(snakemake.input.stimuli), scores), snakemake.output[0])
