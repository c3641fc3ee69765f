# The whole DAG on a few trials, for the tests. Its numbers mean nothing.
stimuli:
  music: { repetitions: 1, controls: 6 }
  music2: { repetitions: 1, controls: 6 }
  nature: { repetitions: 1, controls: 6 }
  speech: { repetitions: 1, controls: 6 }
  level_matched: { repetitions: 1, controls: 6 }
  p300: { tones: 12, unequal_blocks: 1, equal_blocks: 1 }
  melodies: { fragments: 1, beat_s: 0.2 }
  regularity: { repetitions: 1 }
analysis:
  resamples: 50
listening:
  simulated: {population: 100}
attention:
  poster:
    runs: 1
    streaming: {triplets: 6}
    complex: {mistunings_percent: [0, 4, 8]}
  beyond:
    runs: 1
    undone_runs: 1
    elsewhere: {sounds_hz: [[700, 170]]}
    bistability: {triplets: 6, runs: 1}
    map: {triplets: 4, repetitions_s: [0.06, 0.15], semitones: [2, 12]}
    switch: {after_triplets: 4}
    capture: {triplets: 10, steered_from_triplet: 4, deviant_triplet: 5, deviant_gains_db: [0, 12]}
    separation: {triplets: 6, words: 3, build_up_s: 1}
adaptive:
  checks: {noise_s: 5}
paradigms:
  oddball: {runs: 1, tones: 8, intervals_s: [0.3, 0.4]}
  rarer: {runs: 1, tones: 8, shares: [0.3, 0.1]}
  larger: {runs: 1, tones: 8, percents: [5, 40]}
  shorter: {runs: 1, tones: 8}
  softer: {runs: 1, tones: 8}
  alternation: {runs: 1, tones: 8}
  omission: {runs: 1, omissions: 1}
  pips: {runs: 1, cycles: [5]}
  recurring: {hearings: 2, intervals_s: [3]}
