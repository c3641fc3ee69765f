stimuli:
  music: { repetitions: 1, controls: 6 }
  music2: { repetitions: 1, controls: 6 }
  nature: { repetitions: 1, controls: 6 }
  speech: { repetitions: 1, controls: 6 }
analysis:
  resamples: 50
