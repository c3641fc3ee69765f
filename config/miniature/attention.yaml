attention:
  poster:
    runs: 1
    streaming: {triplets: 6}
    complex: {mistunings_percent: [0, 4, 8]}
  beyond:
    runs: 1
    undone_runs: 1
    undone: [[interest.width, 3]]
    map: {triplets: 4, repetitions_s: [0.06, 0.15], semitones: [2, 12]}
    switch: {after_triplets: 4}
    capture: {triplets: 10, steered_from_triplet: 4, deviant_triplet: 5, deviant_gains_db: [0, 12]}
    separation: {triplets: 6, words: 3, build_up_s: 1}
