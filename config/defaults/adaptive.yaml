# The adaptive model is ours, so none of these comes from a paper. docs/adaptive.md explains them.
adaptive:
  background: # the shipped weights were trained with these
    memory_s: 6.4 # how far back the background reaches
    lag_s: 0.48 # the latest sound is left out of it
    range_db: 35 # a band this far below the average band is inaudible
  warm_up_s: 0.6 # nothing is judged before this much has been heard
  # salience = t / (t + build_up_s) x tanh(softplus(log-odds) / certain_odds) x (base_db + size of the change)
  build_up_s: 0.3
  certain_odds: 3
  base_db: 20
  threshold: 12
  training: # read only by `make train`
    seed: 1
    scenes: 16000
    stimulus_seeds: [11] # the experiments' trials are added once for each; never a seed of the study
    hidden: [64, 32] # units in the network's two hidden layers
    rounds: 12 # of choosing the hardest steps and learning from them
    penalty: 0.04 # on the squared weights
    jitter: 0.2 # noise on the measures, in their standard deviations
  checks:
    noise_s: 600 # of each steady noise in the report
    esc10: null # the folder of the ESC-10 (or ESC-50) clips; `make real ESC10=path` sets it
