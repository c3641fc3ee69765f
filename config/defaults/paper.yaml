# The model of Kaya & Elhilali 2014, section 2.2. "Open" marks what the paper leaves unsaid;
# config/sweeps/readings.yaml tries the other readings.
paper:
  features:
    cochlea: # Chi, Ru & Shamma 2005, at 16 kHz with 1 ms frames
      channels: 128
      channels_per_octave: 24
      lowest_hz: 185.0 # 440 Hz is channel 30
      # Our filter, as [frequency / centre, Q]. It is fitted to the tuning of Chi's: Q3dB 8.1, Q10dB 2.9,
      # -16 dB an octave below, -21 dB a quarter octave above; Q3dB 21 and Q10dB 8.2 after inhibition.
      poles: [[1.012, 15.32], [0.888, 3.96]]
      zero: [1.105, 4.94]
      saturation: null # open: where the hair cell's logistic levels off, in running RMS; null is its linear limit
      saturation_memory_s: 10
      membrane_ms: 0.5
      integration_ms: 8 # open
    envelope:
      cutoff_hz: 60
      order: 6
    pitch:
      harmonics: 12 # open
      range_hz: [90, 7246] # open: from low voices to the highest channel; the birds call at 4.9 and 5.8 kHz
      least_match: 1.4 # open: a "good match" of log spectrum and template; noise gives 0.6, a pure tone 1.5, a harmonic one 2 to 4
      unpitched: skipped # open: a frame without one is skipped in its bin's mean; or counts as zero, or as the last, held
      least_share: 0.25 # open: if frames are skipped, a bin with less than this share left keeps the last bin's pitch
      median_frames: 5
    bandwidth:
      cycles_per_octave: [0.25, 16]
      relative_width: 0.3 # open: each Gabor filter's standard deviation over its centre
      scales: 13 # open: 13 scales and 24 rates make up the paper's 167 dimensions
    modulation:
      window_ms: 200
      rates: 24 # open: multiples of 1 / window, 5-120 Hz
      taper: none # open: hamming or none
    bin_ms: 200
    hop_ms: 200 # open: equal to bin_ms for blocks, 10 for a sliding window

  scale: # open: the paper gives absolute noise levels, but not the scale of its features
    level: 0.035 # what a channel's running mean is scaled to
    envelope_level: 1 # the envelope's; a settled gate then lets about 1 dB through
    bandwidth_level: 0.1 # that of bandwidth, which varies little as it is pooled over frequency; null is `level`
    group_floor: 0.05 # this share of the group's strongest mean is added to each channel's
    memory_s: 30
    settle_s: 2.0 # the first level is taken over this much sound, which the model waits for
    pitch_span: 2 # the pitch range runs from 0 to this; a settled gate then lets 5 semitones through

  kalman:
    step_ms: 10 # open
    start_ms: 125
    expiry_s: 1.0
    gate: 4 # a value fits within sqrt(gate * (predicted variance + sigma_v ** 2))
    scalar_noise: { sigma_w: 0.001, sigma_b: 0.01, sigma_v: 0.06 } # envelope and pitch
    spectral_noise: { sigma_w: 0.00025, sigma_b: 0.0025, sigma_v: 0.0125 } # the other features
    idle_filters: frozen # open: frozen or predicting
    updated_filters: nearest # open: nearest or all, of those that fit; with all, the stalest goes once about 100 pile up
    new_filters: still # open: still, or moving as the last two values did
    stamp_ms: 90 # open: a bin's value counts from this long after it starts; its middle, less the filters' delay

  interaction:
    window_ms: 7
    pairs: true # false fits only each feature's own weight
    prior_sd: 1000 # open: a faint Gaussian prior keeps the weights finite where spikes separate the events perfectly
    left_out: [] # features to ignore
    combine: mean # open: how six probabilities become one; mean, max or any

  threshold: 0.35 # ours: the salience from which `earmark.events` reports an event; two features alone stay under it
