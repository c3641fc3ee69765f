# The scenes of Kaya & Elhilali 2014, section 2.1. Values are the paper's unless marked "ours".
stimuli:
  bank: null # a folder with a manifest.csv like the shipped bank's; null is the shipped bank
  seed:
    published: 2014 # the paper's trial counts; the open choices were made on seed 1
    evaluation: 4102 # as many controls as test trials; nothing is chosen on it

  music:
    group: music
    timbres: [piano, guitar, harpsichord] # the harpsichord stands in for the clavichord
    rate: 44100
    duration_s: 5.0
    edge_ramp_s: 0.01 # ours: no click where a scene is cut
    gain_db: -18 # ours: of a background token, the same in every trial, leaving room for the foreground
    rove_db: 1 # ours: each background token's level is drawn within this of gain_db; the paper gives no range
    sequences: 4
    token_s: 1.2
    ramps_s: [0.1, 0.1]
    reference_percentile: 100 # the magnitude that each token is normalised by
    background_notes: [55, 56, 57, 58, 59] # MIDI, 196-247 Hz
    foreground_semitones: [2, 6] # above the highest background note
    foreground_db: [2, 6] # above the middle of the background tokens' range
    onset_fraction: [0.55, 0.75]
    repetitions: 8
    controls: 96

  music2:
    group: sustained
    timbres: [violin, harmonica, flute]
    rate: 16000
    duration_s: 5.0 # ours
    edge_ramp_s: 0.01 # ours
    gain_db: -24 # ours
    rove_db: 1 # ours
    sequences: 2
    token_s: 1.0
    ramps_s: [0.5, 0.01]
    reference_percentile: 90
    background_notes: [74, 75, 76, 77, 78] # 587-740 Hz
    foreground_added: false # ours: it replaces a background note; on top of them, it would always add level too
    foreground_semitones: [-10, -5, 5, 10] # from the middle background note
    foreground_db: [7, 10]
    onset_fraction: [0.5, 0.8]
    repetitions: 4
    controls: 19

  nature:
    group: birds
    timbres: [yellowthroat, wren, thrush]
    rate: 44100
    duration_s: 6.0
    edge_ramp_s: 0.01 # ours
    gain_db: -33 # ours
    rove_db: 1 # ours
    sequences: 3
    token_s: 1.5
    ramps_s: [0.01, 0.3] # ours: a call dies away, though the bank's may be cut off at full level
    reference_percentile: 95
    pitch_hz: 4900 # every call is shifted here, or timbre would be confounded with pitch
    most_uses: 2
    ambience: [wind, stream]
    ambience_db: 0 # each one's peak, against the peak of the birds
    foreground_semitones: [0, 3]
    foreground_db: [2, 8] # above the middle of the background tokens' range
    onset_fraction: [0.58, 0.68]
    repetitions: 8
    controls: 96 # a quarter of all trials, as in music

  speech:
    group: speech
    timbres: [en, ru]
    rate: 8000
    duration_s: 5.0
    edge_ramp_s: 0.01 # ours
    gain_db: -28 # ours
    rove_db: 1 # ours
    sequences: 4
    token_s: 1.2 # the longest word
    ramps_s: [0.05, 0.05]
    reference_percentile: 100
    most_uses: 2
    foreground_words: 12 # ours: each talker's shortest, brought to foreground_s
    foreground_s: 0.5
    foreground_hz: [349, 369] # the high words; the low ones keep their pitch
    foreground_db: [10, 13] # RMS, above the whole background
    quadrants: 4
    repetitions: 4
    controls: 20
    control_shares: [0.6, 0.4]

  level_matched: # ours: the music experiment, with foregrounds that add no level and backgrounds that rove widely
    group: music
    timbres: [piano, guitar, harpsichord]
    rate: 16000
    duration_s: 5.0
    edge_ramp_s: 0.01
    gain_db: -24
    rove_db: 4
    sequences: 4
    token_s: 1.2
    ramps_s: [0.1, 0.1]
    reference_percentile: 100
    background_notes: [55, 56, 57, 58, 59]
    foreground_semitones: [2, 6]
    onset_fraction: [0.55, 0.75]
    repetitions: 6
    controls: 108

  # Published studies of people, which docs/people.md describes. Every value here is ours.
  p300:
    tones_hz: [1000, 1500]
    tone_s: 0.06
    interval_s: 1.3
    tones: 200 # in a block
    unequal_blocks: 6 # in which one tone has a probability of 0.3
    equal_blocks: 3
  melodies:
    fragments: 8
    beat_s: 0.5
    semitones: 0 # of transposition
    slope: 1 # partial h of a note has the amplitude 1 / h ** slope
    decay: 1 # how quickly the partials fade
  regularity:
    repetitions: 30 # of a regular and of a random sequence, at each length of cycle and of pip
