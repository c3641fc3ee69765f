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
      harmonicity: 0.46 # θh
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
      hold_frames: 200 # departure: build-up goes on this long after a segment, not only while one fires
      rival_weight: 0 # departure: 1. Interest in segments other than the one nearest the focus
      reset: 1 # extension: 0. Share of the build-up lost when the focus moves by more than σ
      start: 0 # the build-up L when the sound begins
      event_gap_s: 0.25 # extension: salient moments closer than this are one event, and pull the focus once
    resynthesis: # ours
      hold_frames: 12 # a band stays open this long either side of an attended burst
      spread: 2 # channels opened either side of an attended one
      ramp_frames: 5
