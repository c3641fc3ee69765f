# The oscillator model (Wrigley & Brown 2001). Values are published unless marked "ours"; a "departure"
# replaces a published value. docs/attention.md gives the reasons. Model time runs in frames.
attention:
  model:
    periphery:
      rate: 8000
      channels: 128
      low_hz: 50
      high_hz: 2500
      bandwidth_erb: 1.019 # ours: customary
    correlogram:
      hop: 8 # samples a frame; ours: 1 ms
      window: 200 # samples
      lags: 160
      shortest_period: 16 # samples; ours: F0 up to 500 Hz
      peak_share: 0.8 # ours: the period is the first peak to reach this share of the tallest
    segments:
      width: 3 # channels
      threshold: 0.3 # θc, on cross-channel correlation times relative energy
      reference_frames: 200 # ours: time constant of the energy that others are relative to
      range_db: 60 # ours: that energy stays within this of the loudest so far
    links:
      harmonicity: 0.31 # θh; departure: 0.46
      harmonic_channels: 2 # of a segment's, that must pass θh
      age_rate: 0.001 # d
      age_growth: 3 # g
      age_decay: 5 # c
      age_difference: 0.08 # θa; ours
    network:
      epsilon: 0.4
      gamma: 6
      beta: 0.1
      input_low: -5
      input_high: 0.2
      link_weight: 1.1 # W
      excitation_cap: 2 # departure: the published sum has no cap
      inhibition: 0.5 # Wz
      steepness: 50 # K
      theta_x: -0.5
      theta_z: 0.1
      inhibitor_trigger: 0.1
      theta_ali: 1.5
      noise_sd: 0.1 # ours: redrawn each frame
      start_x: -2.28 # ours: the rest point under input_low
      steps: 20 # ours: Euler steps a frame
      seed: 0
    interest:
      width: 9 # σ, in channels; departure: 3
      rate: 0.0005 # a
      growth: 3 # b
      decay: 5 # f
      follows_firing: false # departure: true. The build-up grows while an oscillator fires, not a segment lasts
      hold_frames: 200 # departure: 0. It goes on growing for this long afterwards
      rival_weight: 0 # departure: 1. Interest in segments other than the one nearest the focus
      reset: 1 # extension: 0. Share of the build-up lost when the focus moves by more than σ
      start: 0 # the build-up L when the sound begins
      event_gap_s: 0.25 # extension: salient moments closer than this are one event, and pull the focus once
    resynthesis: # ours
      hold_frames: 12 # a band stays open this long either side of an attended burst
      spread: 4 # channels opened either side of an attended one
      ramp_frames: 5
  poster: # the poster's experiments; timings are ours
    runs: 9 # each with its own noise seed
    first_seed: 100 # the settings were chosen on seeds 0 to 9
    gains_db: [-20, 0, 20] # taken in turn
    tones:
      amplitude: 0.01
      ramp_s: 0.005
    streaming:
      low_hz: 1000
      coherent_semitones: 3
      split_semitones: 5
      tone_s: 0.09
      repetition_s: 0.1 # onset to onset
      triplets: 10
    complex:
      f0_hz: 155
      harmonics: 12
      probe: 4 # the harmonic that is mistuned, captured or early
      tone_s: 0.09
      mistunings_percent: [0, 1, 2, 3, 4, 5, 6, 7, 8, 10]
      segregated_from_percent: 8 # what the poster finds
      captors: 4
      captor_repetition_s: 0.14
      lead_s: 0.05
      led_tone_s: 0.4
      shown_percent: [0, 7, 8] # drawn as pseudo-spectrograms; the last also with the focus on the probe
      narrowed_start: true # departure: false. Attention is fully narrowed when a complex begins
      weighted_pitch: true # departure: false. A channel counts towards the pitch by how well it fits it
      pitch_below_hz: 1100 # the pitch is read from the resolved harmonics
      peak_percent: 4 # where the poster's pitch shift is greatest
      # The listeners' shift is slope · Δf · exp(-Δf² / 2 width²): Darwin & Ciocca's (1992) fit, second hand.
      listeners_slope: 0.057
      listeners_width_hz: 20
  beyond: # ours
    runs: 3
    undone_runs: 3 # of the poster's experiments, with each departure undone in turn, and elsewhere
    elsewhere: # the poster's experiments at frequencies that the settings were not tuned on
      sounds_hz: [[250, 125], [450, 140], [700, 170], [1500, 200]] # the low tones, and the complex's F0
    bistability:
      low_hz: 1000
      tone_s: 0.125 # with no gap: eight tones a second, as in the listeners' study
      triplets: 12 # the second half is scored
      runs: 3
      # Semitones; the share of the time that 15 listeners heard one stream, after their first percept; and its
      # standard error. Computed from the data of Rankin, Sussman & Rinzel (2015, doi:10.1371/journal.pcbi.1004555)
      # at github.com/james-rankin/auditory-streaming, listeners 2 to 16.
      listeners:
        - [1, 0.68, 0.04]
        - [2, 0.61, 0.03]
        - [3, 0.49, 0.02]
        - [5, 0.48, 0.03]
        - [7, 0.43, 0.03]
        - [9, 0.36, 0.03]
        - [11, 0.35, 0.03]
        - [15, 0.38, 0.06]
    map:
      low_hz: 1000
      tone_s: 0.05
      triplets: 10
      repetitions_s: [0.06, 0.09, 0.12, 0.15, 0.2, 0.3]
      semitones: [1, 2, 3, 4, 5, 6, 8, 10, 12]
      # van Noorden's (1975) boundaries in semitones, second hand: as github.com/mcusi/bass tabulates them.
      listeners_repetitions_s: [0.06, 0.07, 0.08, 0.09, 0.1, 0.11, 0.12, 0.13, 0.14, 0.15]
      listeners_fission: [2.9, 3, 3.1, 3, 4, 3.5, 4, 3, 3, 4]
      listeners_coherence: [4, 4, 4.5, 4.8, 6, 7, 8, 9.5, 10.5, 12]
    switch: # attention arrives late, from a tone in the triplets' silent slot
      distractor_hz: 300
      after_triplets: 10
    capture:
      semitones: 9
      triplets: 22
      steered_from_triplet: 8 # until then the focus is held on one stream
      deviant_triplet: 14
      deviant_gains_db: [0, 6, 12, 18] # 0 is the standard
      shown_gain_db: 12
    separation:
      semitones: 7
      triplets: 20
      talker: en # the resynthesis was set on ru
      words: 12
      tone_hz: 1000
      steady_tones_hz: [440, 1130] # at once, and not harmonics of one pitch
      siren_hz: [600, 1200]
      siren_period_s: 0.5
      build_up_s: 2 # left out of the measurement
