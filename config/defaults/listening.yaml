# The listening experiments of Kaya & Elhilali 2014, section 2.1. Values are ours unless marked "paper".
listening:
  answers: [] # answers folders and CSV, xlsx or JSON files to analyse; an experiment with none gets simulated listeners
  folder: answers # where `earmark listen` and `earmark export` keep answers and the sounds that were played
  tasks: {} # by experiment: what its listeners are asked, in the laboratory or online; see docs/listening.md

  training: # paper: 7 to 12 trials, with feedback
    tests: 7
    controls: 3
    seed_offset: 1000 # added to the stimuli's seed, so that no training trial comes again

  session:
    break_every: 48 # trials
    pause_s: 0.5 # of silence before each clip
    level_db: -6 # where the volume slider starts; 0 plays the files as they are

  statistics: # the bootstrap and d′ follow the `analysis` section
    alpha: 0.05 # the false discovery rate over one experiment's effects
    least_answered: 1.0 # the share of the trials that a listener must answer to count in the group

  simulated:
    model: adaptive # whose scores they hear; the paper model's are too weak to reach the published d′
    listeners: {music: 13, music2: 13, nature: 10, speech: 10} # paper, which gives no number for I-2
    default_listeners: 12 # for any other experiment
    dprime: {} # to aim for, by experiment, in place of the published d′
    default_dprime: 2.0 # for an experiment with no published d′, such as I-2
    criterion_sd: 0.25 # of z(false-alarm rate) between listeners
    noise_range: [0.15, 3.0] # internal noise, in standard deviations of the normalised scores
    population: 2000 # listeners drawn to set that noise and to measure effect sizes for the power curve
    most_listeners: 40 # where the power curve ends
    seed: 0
