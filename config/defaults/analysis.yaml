analysis:
  extreme_rate: 0.01 # the paper's stand-in for a rate of 0; a rate of 1 becomes 1 minus this
  folds: 4
  resamples: 1000 # of the bootstrap, and of the permutations behind the chance level
  confidence: 0.95
  seed: 0
  first_evaluated_quadrant: 2 # a model must build up, so the evaluation set reports earlier events apart
