# What the study runs. Paths count from the folder that it runs in.
models: # more models, as NAME: mine.py:f. Their settings go in a section called NAME
  nearest: earmark.study.salience.nearest:NearestModel # a control for `paper`; null leaves it out
experiments: {} # more experiments, as NAME: trials.csv
agreement: {} # how an experiment's answers are compared with the models, as NAME: {readout: mean}
builtin_experiments: true # false leaves only your own, and skips both replications
