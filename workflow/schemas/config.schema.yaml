# Written by `make format`.
$schema: https://json-schema.org/draft/2020-12/schema
description: Changes to config/defaults/. Keys may also be dotted, and a model of yours may have a section.
$defs:
  AdaptiveSettings:
    additionalProperties: false
    properties:
      contrast: {$ref: '#/$defs/ContrastSettings'}
      background: {$ref: '#/$defs/CeilingSettings'}
      rise: {$ref: '#/$defs/RiseSettings'}
      opening: {$ref: '#/$defs/OpeningSettings'}
      onsets: {$ref: '#/$defs/OnsetSettings'}
      memory: {$ref: '#/$defs/MemorySettings'}
      habituation: {$ref: '#/$defs/HabituationSettings'}
      presence: {maximum: 1000, minimum: 0, type: number}
      novelty: {$ref: '#/$defs/NoveltySettings'}
      gap: {maximum: 1000, minimum: 0, type: number}
      deviance: {$ref: '#/$defs/DevianceSettings'}
      build_up_s: {maximum: 10, minimum: 0, type: number}
      warm_up_s: {maximum: 10, minimum: 0, type: number}
      threshold: {exclusiveMinimum: 0, maximum: 10000, type: number}
      every_sound: {type: boolean}
      every_sound_db: {exclusiveMinimum: 0, maximum: 200, type: number}
      checks: {$ref: '#/$defs/CheckSettings'}
    type: object
  AgreementSection:
    additionalProperties: {$ref: '#/$defs/AgreementSettings'}
    type: object
  AgreementSettings:
    additionalProperties: false
    properties:
      measure:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
      inverted:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
      readout:
        default: peak
        enum: [peak, mean]
        type: string
      less_controls: {default: false, type: boolean}
      by:
        default: []
        items: {type: string}
        type: array
      correlation:
        default: pearson
        enum: [pearson, ranks]
        type: string
      within:
        default: []
        items: {type: string}
        type: array
      lags_s:
        default: [0, 3]
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 30, minimum: -10, type: number}
        - {maximum: 30, minimum: -10, type: number}
        type: array
    type: object
  Alternation:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      tones: {maximum: 500, minimum: 8, type: integer}
      interval_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 5, minimum: 0.25, type: number}
        - {maximum: 5, minimum: 0.25, type: number}
        type: array
      semitones:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 12, minimum: 0, type: number}
        - {maximum: 12, minimum: 0, type: number}
        type: array
    type: object
  AnalysisSettings:
    additionalProperties: false
    properties:
      extreme_rate: {exclusiveMaximum: 0.5, exclusiveMinimum: 0, type: number}
      folds: {maximum: 20, minimum: 2, type: integer}
      resamples: {maximum: 20000, minimum: 20, type: integer}
      confidence: {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      seed: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
      first_evaluated_quadrant: {maximum: 100, minimum: 1, type: integer}
    type: object
  AttentionSettings:
    additionalProperties: false
    properties:
      model: {$ref: '#/$defs/OscillatorSettings'}
      poster: {$ref: '#/$defs/PosterSettings'}
      beyond: {$ref: '#/$defs/BeyondSettings'}
    type: object
  BandwidthSettings:
    additionalProperties: false
    properties:
      cycles_per_octave:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 10000.0, minimum: 0.001, type: number}
        - {maximum: 10000.0, minimum: 0.001, type: number}
        type: array
      relative_width: {maximum: 10000.0, minimum: 0.001, type: number}
      scales: {maximum: 100, minimum: 2, type: integer}
    type: object
  BeyondSettings:
    additionalProperties: false
    properties:
      runs: {maximum: 1000, minimum: 1, type: integer}
      undone_runs: {maximum: 1000, minimum: 1, type: integer}
      elsewhere: {$ref: '#/$defs/ElsewhereSettings'}
      bistability: {$ref: '#/$defs/BistabilitySettings'}
      map: {$ref: '#/$defs/MapSettings'}
      switch: {$ref: '#/$defs/SwitchSettings'}
      capture: {$ref: '#/$defs/CaptureSettings'}
      separation: {$ref: '#/$defs/SeparationSettings'}
    type: object
  BistabilitySettings:
    additionalProperties: false
    properties:
      low_hz: {maximum: 24000, minimum: 1, type: number}
      tone_s: {maximum: 1, minimum: 0.04, type: number}
      triplets: {maximum: 200, minimum: 2, type: integer}
      runs: {maximum: 1000, minimum: 1, type: integer}
      listeners:
        items:
          maxItems: 3
          minItems: 3
          prefixItems:
          - {exclusiveMinimum: 0, maximum: 72, type: number}
          - {maximum: 1, minimum: 0, type: number}
          - {maximum: 1, minimum: 0, type: number}
          type: array
        minItems: 2
        type: array
    type: object
  CaptureSettings:
    additionalProperties: false
    properties:
      semitones: {exclusiveMinimum: 0, maximum: 72, type: number}
      triplets: {maximum: 200, minimum: 4, type: integer}
      steered_from_triplet: {maximum: 200, minimum: 1, type: integer}
      deviant_triplet: {maximum: 200, minimum: 1, type: integer}
      deviant_gains_db:
        items: {maximum: 120, minimum: -120, type: number}
        type: array
      shown_gain_db: {maximum: 120, minimum: -120, type: number}
    type: object
  CeilingSettings:
    additionalProperties: false
    properties:
      window_s: {maximum: 0.2, minimum: 0.01, type: number}
      lag_s: {maximum: 10, minimum: 0.01, type: number}
      memory_s: {maximum: 600, minimum: 0.01, type: number}
      corner_hz: {maximum: 10000, minimum: 0, type: number}
    type: object
  CheckSettings:
    additionalProperties: false
    properties:
      noise_s: {maximum: 3600, minimum: 1, type: number}
    type: object
  CochleaSettings:
    additionalProperties: false
    properties:
      channels: {maximum: 143, minimum: 16, type: integer}
      channels_per_octave: {maximum: 96, minimum: 1, type: integer}
      lowest_hz: {maximum: 8000, minimum: 20, type: number}
      poles:
        maxItems: 2
        minItems: 2
        prefixItems:
        - maxItems: 2
          minItems: 2
          prefixItems:
          - {maximum: 10, minimum: 0.1, type: number}
          - {exclusiveMinimum: 0.5, maximum: 1000, type: number}
          type: array
        - maxItems: 2
          minItems: 2
          prefixItems:
          - {maximum: 10, minimum: 0.1, type: number}
          - {exclusiveMinimum: 0.5, maximum: 1000, type: number}
          type: array
        type: array
      zero:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 10, minimum: 0.1, type: number}
        - {exclusiveMinimum: 0.5, maximum: 1000, type: number}
        type: array
      saturation:
        anyOf:
        - {maximum: 10000.0, minimum: 0.001, type: number}
        - {type: 'null'}
      saturation_memory_s: {maximum: 10000.0, minimum: 0.001, type: number}
      membrane_ms: {maximum: 10000.0, minimum: 0.001, type: number}
      integration_ms: {maximum: 10000.0, minimum: 0.001, type: number}
    type: object
  ComplexSettings:
    additionalProperties: false
    properties:
      f0_hz: {maximum: 300, minimum: 80, type: number}
      harmonics: {maximum: 30, minimum: 7, type: integer}
      probe: {maximum: 7, minimum: 2, type: integer}
      tone_s: {maximum: 2, minimum: 0.09, type: number}
      mistunings_percent:
        items: {maximum: 12, minimum: 0, type: number}
        minItems: 3
        type: array
      segregated_from_percent: {maximum: 12, minimum: 0, type: number}
      captors: {maximum: 50, minimum: 1, type: integer}
      captor_repetition_s: {exclusiveMinimum: 0, maximum: 5, type: number}
      lead_s: {maximum: 2, minimum: 0, type: number}
      led_tone_s: {maximum: 5, minimum: 0.2, type: number}
      shown_percent:
        items: {maximum: 12, minimum: 0, type: number}
        minItems: 1
        type: array
      narrowed_start: {type: boolean}
      weighted_pitch: {type: boolean}
      pitch_below_hz: {maximum: 24000, minimum: 1, type: number}
      peak_percent: {maximum: 12, minimum: 0, type: number}
      listeners_slope: {exclusiveMinimum: 0, maximum: 100, type: number}
      listeners_width_hz: {maximum: 24000, minimum: 1, type: number}
    type: object
  ContrastSettings:
    additionalProperties: false
    properties:
      masking_db: {maximum: 100, minimum: 0, type: number}
      surround: {maximum: 100, minimum: 0.1, type: number}
      corner_hz: {maximum: 10000, minimum: 0, type: number}
    type: object
  CorrelogramSettings:
    additionalProperties: false
    properties:
      hop: {maximum: 64, minimum: 1, type: integer}
      window: {maximum: 4000, minimum: 8, type: integer}
      lags: {maximum: 2000, minimum: 8, type: integer}
      shortest_period: {maximum: 2000, minimum: 2, type: integer}
      peak_share: {exclusiveMinimum: 0, maximum: 1, type: number}
    type: object
  DevianceSettings:
    additionalProperties: false
    properties:
      near: {maximum: 1000, minimum: 0, type: number}
      far: {maximum: 1000, minimum: 0, type: number}
      distance: {maximum: 1000000.0, minimum: 0.001, type: number}
      regular: {maximum: 1000000.0, minimum: 0.001, type: number}
      irregular: {maximum: 1, minimum: 0, type: number}
      clear: {maximum: 1000000.0, minimum: 0.001, type: number}
    type: object
  DrexSettings:
    additionalProperties: false
    properties:
      features: {$ref: '#/$defs/FeatureSettings'}
      interaction: {$ref: '#/$defs/InteractionSettings'}
      threshold: {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      step_ms: {default: 10, maximum: 2000, minimum: 1, type: integer}
      stamp_ms: {default: 90, maximum: 2000, minimum: 0, type: integer}
      scale: {$ref: '#/$defs/ScaleSettings'}
      prior: {$ref: '#/$defs/PriorSettings'}
      surprisal: {$ref: '#/$defs/SurprisalSettings'}
    type: object
  ElsewhereSettings:
    additionalProperties: false
    properties:
      sounds_hz:
        items:
          maxItems: 2
          minItems: 2
          prefixItems:
          - {maximum: 24000, minimum: 1, type: number}
          - {maximum: 300, minimum: 80, type: number}
          type: array
        minItems: 1
        type: array
    type: object
  EnvelopeSettings:
    additionalProperties: false
    properties:
      cutoff_hz: {exclusiveMaximum: 500, exclusiveMinimum: 0, type: number}
      order: {maximum: 12, minimum: 1, type: integer}
    type: object
  ExperimentTables:
    additionalProperties: {format: path, type: string}
    type: object
  FeatureSettings:
    additionalProperties: false
    properties:
      cochlea: {$ref: '#/$defs/CochleaSettings'}
      envelope: {$ref: '#/$defs/EnvelopeSettings'}
      pitch: {$ref: '#/$defs/PitchSettings'}
      bandwidth: {$ref: '#/$defs/BandwidthSettings'}
      modulation: {$ref: '#/$defs/ModulationSettings'}
      bin_ms: {maximum: 2000, minimum: 1, type: integer}
      hop_ms: {maximum: 2000, minimum: 1, type: integer}
    type: object
  FilterSettings:
    additionalProperties: false
    properties:
      scales: {maximum: 6, minimum: 2, type: integer}
      surround_steps:
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      period_hz: {maximum: 100000.0, minimum: 1, type: number}
      reach_hz: {exclusiveMinimum: 0, maximum: 2000, type: number}
      width_hz: {maximum: 100000.0, minimum: 1, type: number}
      sideband_width_hz: {maximum: 100000.0, minimum: 1, type: number}
      excitation_s: {maximum: 0.05, minimum: 0.001, type: number}
      inhibition_s: {maximum: 0.05, minimum: 0.001, type: number}
      inhibition_lag_s: {maximum: 0.2, minimum: 0, type: number}
      inhibition_strength: {maximum: 2, minimum: 0, type: number}
      taper_cells: {maximum: 50, minimum: 0, type: integer}
    type: object
  Folder: {type: string}
  HabituationSettings:
    additionalProperties: false
    properties:
      memory_s: {maximum: 3600, minimum: 1, type: number}
      spectrum: {maximum: 1000000.0, minimum: 0.001, type: number}
      strength: {maximum: 10, minimum: 0, type: number}
    type: object
  InteractionSettings:
    additionalProperties: false
    properties:
      window_ms: {maximum: 1000, minimum: 0, type: number}
      pairs: {type: boolean}
      prior_sd: {maximum: 100000000.0, minimum: 0.001, type: number}
      left_out:
        items:
          enum: [envelope, pitch, spectrum_low, spectrum_high, bandwidth, modulation]
          type: string
        maxItems: 5
        type: array
      combine:
        enum: [mean, max, any]
        type: string
    type: object
  InterestSettings:
    additionalProperties: false
    properties:
      width: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
      rate: {maximum: 0.05, minimum: 0, type: number}
      growth: {maximum: 20, minimum: 0, type: number}
      decay: {maximum: 20, minimum: 0, type: number}
      follows_firing: {type: boolean}
      hold_frames: {maximum: 1000000.0, minimum: 0, type: number}
      rival_weight: {maximum: 1, minimum: 0, type: number}
      reset: {maximum: 1, minimum: 0, type: number}
      start: {maximum: 1, minimum: 0, type: number}
      event_gap_s: {maximum: 60, minimum: 0, type: number}
    type: object
  KalmanSettings:
    additionalProperties: false
    properties:
      step_ms: {maximum: 2000, minimum: 1, type: integer}
      start_ms: {maximum: 2000, minimum: 1, type: integer}
      expiry_s: {exclusiveMinimum: 0, maximum: 30, type: number}
      gate: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
      scalar_noise: {$ref: '#/$defs/Noise'}
      spectral_noise: {$ref: '#/$defs/Noise'}
      idle_filters:
        enum: [frozen, predicting]
        type: string
      updated_filters:
        enum: [nearest, all]
        type: string
      new_filters:
        enum: [still, moving]
        type: string
      stamp_ms: {maximum: 2000, minimum: 0, type: integer}
    type: object
  KayserSettings:
    additionalProperties: false
    properties:
      spectrogram: {$ref: '#/$defs/SpectrogramSettings'}
      filters: {$ref: '#/$defs/FilterSettings'}
      normalisation: {$ref: '#/$defs/NormalisationSettings'}
      step_s: {maximum: 0.1, minimum: 0.001, type: number}
      threshold: {maximum: 1000, minimum: 0, type: number}
    type: object
  Larger:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      tones: {maximum: 500, minimum: 8, type: integer}
      interval_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 5, minimum: 0.25, type: number}
        - {maximum: 5, minimum: 0.25, type: number}
        type: array
      percents:
        items: {maximum: 50, minimum: 0, type: number}
        maxItems: 12
        minItems: 2
        type: array
    type: object
  LevelMatchedDesign:
    additionalProperties: false
    properties:
      group: {type: string}
      timbres:
        items: {type: string}
        minItems: 2
        type: array
      rate: {maximum: 96000, minimum: 8000, type: integer}
      duration_s: {maximum: 120, minimum: 2, type: number}
      edge_ramp_s: {maximum: 120, minimum: 0, type: number}
      gain_db: {maximum: 120, minimum: -120, type: number}
      rove_db: {maximum: 40, minimum: 0, type: number}
      sequences: {maximum: 64, minimum: 1, type: integer}
      token_s: {maximum: 120, minimum: 0.05, type: number}
      ramps_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: 0, type: number}
        - {maximum: 120, minimum: 0, type: number}
        type: array
      reference_percentile: {maximum: 100, minimum: 50, type: number}
      repetitions: {maximum: 1000, minimum: 1, type: integer}
      controls: {maximum: 100000, minimum: 4, type: integer}
      background_notes:
        items: {maximum: 127, minimum: 0, type: integer}
        minItems: 1
        type: array
      onset_fraction:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1, minimum: 0, type: number}
        - {maximum: 1, minimum: 0, type: number}
        type: array
      foreground_semitones:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 48, minimum: -48, type: integer}
        - {maximum: 48, minimum: -48, type: integer}
        type: array
    type: object
  LinkSettings:
    additionalProperties: false
    properties:
      harmonicity: {maximum: 1, minimum: 0, type: number}
      harmonic_channels: {maximum: 7, minimum: 1, type: integer}
      age_rate: {maximum: 0.05, minimum: 0, type: number}
      age_growth: {maximum: 20, minimum: 0, type: number}
      age_decay: {maximum: 20, minimum: 0, type: number}
      age_difference: {maximum: 1, minimum: 0, type: number}
    type: object
  ListeningSettings:
    additionalProperties: false
    properties:
      answers:
        items: {format: path, type: string}
        type: array
      folder: {format: path, type: string}
      tasks:
        additionalProperties: {$ref: '#/$defs/TaskSettings'}
        type: object
      training: {$ref: '#/$defs/PracticeSettings'}
      session: {$ref: '#/$defs/SessionSettings'}
      statistics: {$ref: '#/$defs/StatisticsSettings'}
      simulated: {$ref: '#/$defs/SimulationSettings'}
    type: object
  LoudnessSettings:
    additionalProperties: false
    properties:
      rate: {maximum: 96000, minimum: 8000, type: integer}
      step_ms: {maximum: 1000, minimum: 1, type: number}
      window_ms: {maximum: 5000, minimum: 1, type: number}
      memory_s: {exclusiveMinimum: 0, maximum: 86400, type: number}
      threshold_db: {exclusiveMinimum: 0, maximum: 1000, type: number}
    type: object
  MapSettings:
    additionalProperties: false
    properties:
      low_hz: {maximum: 24000, minimum: 1, type: number}
      tone_s: {maximum: 1, minimum: 0.04, type: number}
      triplets: {maximum: 200, minimum: 2, type: integer}
      repetitions_s:
        items: {maximum: 1, minimum: 0.04, type: number}
        minItems: 2
        type: array
      semitones:
        items: {exclusiveMinimum: 0, maximum: 72, type: number}
        minItems: 2
        type: array
      listeners_repetitions_s:
        items: {maximum: 1, minimum: 0.04, type: number}
        minItems: 2
        type: array
      listeners_fission:
        items: {exclusiveMinimum: 0, maximum: 72, type: number}
        type: array
      listeners_coherence:
        items: {exclusiveMinimum: 0, maximum: 72, type: number}
        type: array
    type: object
  MelodiesDesign:
    additionalProperties: false
    properties:
      fragments: {maximum: 8, minimum: 1, type: integer}
      beat_s: {maximum: 2, minimum: 0.1, type: number}
      semitones: {maximum: 12, minimum: -12, type: integer}
      slope: {maximum: 10, minimum: 0.5, type: number}
      decay: {maximum: 10, minimum: 0, type: number}
    type: object
  MemorySettings:
    additionalProperties: false
    properties:
      sounds: {maximum: 1000, minimum: 0.1, type: number}
      context: {maximum: 1000, minimum: 0, type: number}
      depth: {maximum: 1, minimum: 0, type: number}
      unheard: {maximum: 1, minimum: 1.0e-06, type: number}
      spectrum: {maximum: 1000000.0, minimum: 0.001, type: number}
      shape: {maximum: 1000000.0, minimum: 0.001, type: number}
      level_db: {maximum: 1000000.0, minimum: 0.001, type: number}
      centre: {maximum: 1000000.0, minimum: 0.001, type: number}
      interval: {maximum: 1000000.0, minimum: 0.001, type: number}
    type: object
  ModelSources:
    additionalProperties:
      anyOf:
      - {type: string}
      - {type: 'null'}
    type: object
  ModulationSettings:
    additionalProperties: false
    properties:
      window_ms: {maximum: 2000, minimum: 10, type: integer}
      rates: {maximum: 1000, minimum: 1, type: integer}
      taper:
        enum: [hamming, none]
        type: string
    type: object
  Music2Design:
    additionalProperties: false
    properties:
      group: {type: string}
      timbres:
        items: {type: string}
        minItems: 2
        type: array
      rate: {maximum: 96000, minimum: 8000, type: integer}
      duration_s: {maximum: 120, minimum: 2, type: number}
      edge_ramp_s: {maximum: 120, minimum: 0, type: number}
      gain_db: {maximum: 120, minimum: -120, type: number}
      rove_db: {maximum: 40, minimum: 0, type: number}
      sequences: {maximum: 64, minimum: 1, type: integer}
      token_s: {maximum: 120, minimum: 0.05, type: number}
      ramps_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: 0, type: number}
        - {maximum: 120, minimum: 0, type: number}
        type: array
      reference_percentile: {maximum: 100, minimum: 50, type: number}
      repetitions: {maximum: 1000, minimum: 1, type: integer}
      controls: {maximum: 100000, minimum: 4, type: integer}
      background_notes:
        items: {maximum: 127, minimum: 0, type: integer}
        minItems: 1
        type: array
      onset_fraction:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1, minimum: 0, type: number}
        - {maximum: 1, minimum: 0, type: number}
        type: array
      foreground_added: {type: boolean}
      foreground_semitones:
        items: {maximum: 48, minimum: -48, type: integer}
        type: array
      foreground_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: -120, type: number}
        - {maximum: 120, minimum: -120, type: number}
        type: array
    type: object
  MusicDesign:
    additionalProperties: false
    properties:
      group: {type: string}
      timbres:
        items: {type: string}
        minItems: 2
        type: array
      rate: {maximum: 96000, minimum: 8000, type: integer}
      duration_s: {maximum: 120, minimum: 2, type: number}
      edge_ramp_s: {maximum: 120, minimum: 0, type: number}
      gain_db: {maximum: 120, minimum: -120, type: number}
      rove_db: {maximum: 40, minimum: 0, type: number}
      sequences: {maximum: 64, minimum: 1, type: integer}
      token_s: {maximum: 120, minimum: 0.05, type: number}
      ramps_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: 0, type: number}
        - {maximum: 120, minimum: 0, type: number}
        type: array
      reference_percentile: {maximum: 100, minimum: 50, type: number}
      repetitions: {maximum: 1000, minimum: 1, type: integer}
      controls: {maximum: 100000, minimum: 4, type: integer}
      background_notes:
        items: {maximum: 127, minimum: 0, type: integer}
        minItems: 1
        type: array
      onset_fraction:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1, minimum: 0, type: number}
        - {maximum: 1, minimum: 0, type: number}
        type: array
      foreground_semitones:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 48, minimum: -48, type: integer}
        - {maximum: 48, minimum: -48, type: integer}
        type: array
      foreground_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: -120, type: number}
        - {maximum: 120, minimum: -120, type: number}
        type: array
    type: object
  NatureDesign:
    additionalProperties: false
    properties:
      group: {type: string}
      timbres:
        items: {type: string}
        minItems: 2
        type: array
      rate: {maximum: 96000, minimum: 8000, type: integer}
      duration_s: {maximum: 120, minimum: 2, type: number}
      edge_ramp_s: {maximum: 120, minimum: 0, type: number}
      gain_db: {maximum: 120, minimum: -120, type: number}
      rove_db: {maximum: 40, minimum: 0, type: number}
      sequences: {maximum: 64, minimum: 1, type: integer}
      token_s: {maximum: 120, minimum: 0.05, type: number}
      ramps_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: 0, type: number}
        - {maximum: 120, minimum: 0, type: number}
        type: array
      reference_percentile: {maximum: 100, minimum: 50, type: number}
      repetitions: {maximum: 1000, minimum: 1, type: integer}
      controls: {maximum: 100000, minimum: 4, type: integer}
      pitch_hz: {maximum: 48000, minimum: 20, type: number}
      most_uses: {maximum: 1000, minimum: 1, type: integer}
      ambience:
        items: {type: string}
        type: array
      ambience_db: {maximum: 120, minimum: -120, type: number}
      foreground_semitones:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 48, minimum: -48, type: number}
        - {maximum: 48, minimum: -48, type: number}
        type: array
      foreground_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: -120, type: number}
        - {maximum: 120, minimum: -120, type: number}
        type: array
      onset_fraction:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1, minimum: 0, type: number}
        - {maximum: 1, minimum: 0, type: number}
        type: array
    type: object
  NetworkSettings:
    additionalProperties: false
    properties:
      epsilon: {exclusiveMinimum: 0, maximum: 2, type: number}
      gamma: {exclusiveMinimum: 0, maximum: 12, type: number}
      beta: {exclusiveMinimum: 0, maximum: 100, type: number}
      input_low: {maximum: 0, minimum: -10, type: number}
      input_high: {maximum: 5, minimum: -5, type: number}
      link_weight: {maximum: 5, minimum: 0, type: number}
      excitation_cap: {exclusiveMinimum: 0, maximum: 1000000.0, type: number}
      inhibition: {maximum: 5, minimum: 0, type: number}
      steepness: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
      theta_x: {maximum: 100, minimum: -100, type: number}
      theta_z: {maximum: 100, minimum: -100, type: number}
      inhibitor_trigger: {exclusiveMinimum: 0, maximum: 1000, type: number}
      theta_ali: {exclusiveMinimum: 0, maximum: 1000, type: number}
      noise_sd: {maximum: 1, minimum: 0, type: number}
      start_x: {maximum: 3, minimum: -3, type: number}
      steps: {maximum: 10000, minimum: 20, type: integer}
      seed: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
    type: object
  Noise:
    additionalProperties: false
    properties:
      sigma_w: {maximum: 10000.0, minimum: 0, type: number}
      sigma_b: {maximum: 10000.0, minimum: 0, type: number}
      sigma_v: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
    type: object
  NormalisationSettings:
    additionalProperties: false
    properties:
      block_s: {maximum: 5, minimum: 0.01, type: number}
      before_s: {maximum: 5, minimum: 0, type: number}
      after_s: {maximum: 5, minimum: 0, type: number}
      exponent: {maximum: 4, minimum: 0, type: number}
      least_contrast_db: {maximum: 60, minimum: 0.1, type: number}
    type: object
  NoveltySettings:
    additionalProperties: false
    properties:
      heard: {maximum: 1000, minimum: 0, type: number}
      contrast: {maximum: 1000, minimum: 0, type: number}
      level: {maximum: 1000, minimum: 0, type: number}
      busy_level: {maximum: 1000, minimum: 0, type: number}
      busy: {maximum: 1000000.0, minimum: 0.001, type: number}
    type: object
  Oddball:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      tones: {maximum: 500, minimum: 8, type: integer}
      intervals_s:
        items: {maximum: 5, minimum: 0.25, type: number}
        maxItems: 12
        minItems: 1
        type: array
    type: object
  Omission:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      omissions: {maximum: 100, minimum: 1, type: integer}
      interval_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 0.3, minimum: 0.05, type: number}
        - {maximum: 0.3, minimum: 0.05, type: number}
        type: array
    type: object
  OnsetSettings:
    additionalProperties: false
    properties:
      threshold: {exclusiveMinimum: 0, maximum: 1, type: number}
      over_flicker: {maximum: 100, minimum: 0, type: number}
      sure: {maximum: 1000000.0, minimum: 0.001, type: number}
    type: object
  OpeningSettings:
    additionalProperties: false
    properties:
      left_out_s: {maximum: 2, minimum: 0.01, type: number}
      margin: {maximum: 10, minimum: 0, type: number}
      most_db: {maximum: 1000, minimum: 0, type: number}
    type: object
  OscillatorSettings:
    additionalProperties: false
    properties:
      periphery: {$ref: '#/$defs/PeripherySettings'}
      correlogram: {$ref: '#/$defs/CorrelogramSettings'}
      segments: {$ref: '#/$defs/SegmentSettings'}
      links: {$ref: '#/$defs/LinkSettings'}
      network: {$ref: '#/$defs/NetworkSettings'}
      interest: {$ref: '#/$defs/InterestSettings'}
      resynthesis: {$ref: '#/$defs/ResynthesisSettings'}
    type: object
  P300Design:
    additionalProperties: false
    properties:
      tones_hz:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 48000, minimum: 20, type: number}
        - {maximum: 48000, minimum: 20, type: number}
        type: array
      tone_s: {maximum: 1, minimum: 0.01, type: number}
      interval_s: {maximum: 10, minimum: 0.7, type: number}
      tones: {maximum: 1000, minimum: 10, type: integer}
      unequal_blocks: {maximum: 1000, minimum: 1, type: integer}
      equal_blocks: {maximum: 1000, minimum: 1, type: integer}
    type: object
  PaperSettings:
    additionalProperties: false
    properties:
      features: {$ref: '#/$defs/FeatureSettings'}
      interaction: {$ref: '#/$defs/InteractionSettings'}
      threshold: {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      scale: {$ref: '#/$defs/ScaleSettings'}
      kalman: {$ref: '#/$defs/KalmanSettings'}
    type: object
  ParadigmSettings:
    additionalProperties: false
    properties:
      seed: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
      pitch_hz:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1200, minimum: 100, type: number}
        - {maximum: 1200, minimum: 100, type: number}
        type: array
      tone_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 0.2, minimum: 0.04, type: number}
        - {maximum: 0.2, minimum: 0.04, type: number}
        type: array
      level_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: -6, minimum: -90, type: number}
        - {maximum: -6, minimum: -90, type: number}
        type: array
      noise_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: -6, minimum: -90, type: number}
        - {maximum: -6, minimum: -90, type: number}
        type: array
      deviant_share: {maximum: 0.33, minimum: 0.01, type: number}
      deviant_percent: {maximum: 50, minimum: 0, type: number}
      oddball: {$ref: '#/$defs/Oddball'}
      rarer: {$ref: '#/$defs/Rarer'}
      larger: {$ref: '#/$defs/Larger'}
      shorter: {$ref: '#/$defs/Shorter'}
      softer: {$ref: '#/$defs/Softer'}
      alternation: {$ref: '#/$defs/Alternation'}
      omission: {$ref: '#/$defs/Omission'}
      pips: {$ref: '#/$defs/Pips'}
      recurring: {$ref: '#/$defs/Recurring'}
    type: object
  PeripherySettings:
    additionalProperties: false
    properties:
      rate: {maximum: 48000, minimum: 4000, type: integer}
      channels: {maximum: 512, minimum: 8, type: integer}
      low_hz: {maximum: 24000, minimum: 10, type: number}
      high_hz: {exclusiveMinimum: 0, maximum: 24000, type: number}
      bandwidth_erb: {maximum: 4, minimum: 0.25, type: number}
    type: object
  Pips:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      cycles:
        items: {maximum: 20, minimum: 1, type: integer}
        maxItems: 12
        minItems: 1
        type: array
    type: object
  PitchSettings:
    additionalProperties: false
    properties:
      harmonics: {maximum: 40, minimum: 2, type: integer}
      range_hz:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 8000, minimum: 20, type: number}
        - {maximum: 8000, minimum: 20, type: number}
        type: array
      least_match: {maximum: 100, minimum: 0, type: number}
      unpitched:
        enum: [skipped, zero, held]
        type: string
      least_share: {exclusiveMinimum: 0, maximum: 1, type: number}
      median_frames: {maximum: 99, minimum: 1, type: integer}
    type: object
  PosterSettings:
    additionalProperties: false
    properties:
      runs: {maximum: 1000, minimum: 1, type: integer}
      first_seed: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
      gains_db:
        items: {maximum: 120, minimum: -120, type: number}
        minItems: 1
        type: array
      tones: {$ref: '#/$defs/ToneSettings'}
      streaming: {$ref: '#/$defs/StreamingSettings'}
      complex: {$ref: '#/$defs/ComplexSettings'}
    type: object
  PracticeSettings:
    additionalProperties: false
    properties:
      tests: {maximum: 1000, minimum: 1, type: integer}
      controls: {maximum: 1000, minimum: 1, type: integer}
      seed_offset: {maximum: 1000000, minimum: 1, type: integer}
    type: object
  PriorSettings:
    additionalProperties: false
    properties:
      lag_bins: {maximum: 1000, minimum: 1, type: integer}
      least_spread: {maximum: 10, minimum: 0.0001, type: number}
      spread_discount: {maximum: 1, minimum: 0, type: number}
    type: object
  Rarer:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      tones: {maximum: 500, minimum: 8, type: integer}
      interval_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 5, minimum: 0.25, type: number}
        - {maximum: 5, minimum: 0.25, type: number}
        type: array
      shares:
        items: {maximum: 0.33, minimum: 0.01, type: number}
        maxItems: 12
        minItems: 2
        type: array
    type: object
  Recurring:
    additionalProperties: false
    properties:
      hearings: {maximum: 20, minimum: 2, type: integer}
      intervals_s:
        items: {maximum: 180, minimum: 3, type: number}
        maxItems: 12
        minItems: 1
        type: array
    type: object
  RegularityDesign:
    additionalProperties: false
    properties:
      repetitions: {maximum: 1000, minimum: 1, type: integer}
    type: object
  ResynthesisSettings:
    additionalProperties: false
    properties:
      hold_frames: {maximum: 100, minimum: 0, type: integer}
      spread: {maximum: 64, minimum: 0, type: integer}
      ramp_frames: {maximum: 100, minimum: 1, type: integer}
    type: object
  RiseSettings:
    additionalProperties: false
    properties:
      window_s: {maximum: 0.2, minimum: 0.01, type: number}
      lag_s: {maximum: 10, minimum: 0.01, type: number}
      memory_s: {maximum: 600, minimum: 0.01, type: number}
      corner_hz: {maximum: 10000, minimum: 0, type: number}
      level: {maximum: 1, minimum: 0, type: number}
      faintest: {maximum: 1000, minimum: 0, type: number}
      half: {maximum: 1000000.0, minimum: 0.001, type: number}
      usual_s: {maximum: 600, minimum: 0.01, type: number}
    type: object
  ScaleSettings:
    additionalProperties: false
    properties:
      level: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
      envelope_level: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
      bandwidth_level:
        anyOf:
        - {exclusiveMinimum: 0, maximum: 10000.0, type: number}
        - {type: 'null'}
      group_floor: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
      memory_s: {maximum: 3600, minimum: 0.01, type: number}
      settle_s: {maximum: 10, minimum: 0, type: number}
      pitch_span: {exclusiveMinimum: 0, maximum: 10000.0, type: number}
    type: object
  Seeds:
    additionalProperties: false
    properties:
      published: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
      evaluation: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
    type: object
  SegmentSettings:
    additionalProperties: false
    properties:
      width: {maximum: 7, minimum: 1, type: integer}
      threshold: {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      reference_frames: {exclusiveMinimum: 0, maximum: 1000000.0, type: number}
      range_db: {exclusiveMinimum: 0, maximum: 200, type: number}
    type: object
  SeparationSettings:
    additionalProperties: false
    properties:
      semitones: {exclusiveMinimum: 0, maximum: 72, type: number}
      triplets: {maximum: 200, minimum: 2, type: integer}
      talker: {type: string}
      words: {maximum: 200, minimum: 1, type: integer}
      tone_hz: {maximum: 24000, minimum: 1, type: number}
      steady_tones_hz:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 24000, minimum: 1, type: number}
        - {maximum: 24000, minimum: 1, type: number}
        type: array
      siren_hz:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 24000, minimum: 1, type: number}
        - {maximum: 24000, minimum: 1, type: number}
        type: array
      siren_period_s: {maximum: 60, minimum: 0.01, type: number}
      build_up_s: {maximum: 60, minimum: 0, type: number}
    type: object
  SessionSettings:
    additionalProperties: false
    properties:
      break_every: {maximum: 100000, minimum: 1, type: integer}
      pause_s: {maximum: 60, minimum: 0, type: number}
      level_db: {maximum: 0, minimum: -50, type: integer}
    type: object
  Shorter:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      tones: {maximum: 500, minimum: 8, type: integer}
      interval_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 5, minimum: 0.25, type: number}
        - {maximum: 5, minimum: 0.25, type: number}
        type: array
      length:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1, minimum: 0.25, type: number}
        - {maximum: 1, minimum: 0.25, type: number}
        type: array
    type: object
  SimulationSettings:
    additionalProperties: false
    properties:
      model: {type: string}
      listeners:
        additionalProperties: {maximum: 10000, minimum: 2, type: integer}
        type: object
      default_listeners: {maximum: 10000, minimum: 2, type: integer}
      dprime:
        additionalProperties: {exclusiveMinimum: 0, maximum: 10, type: number}
        type: object
      default_dprime: {exclusiveMinimum: 0, maximum: 10, type: number}
      criterion_sd: {maximum: 10, minimum: 0, type: number}
      noise_range:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 1000, minimum: 0.001, type: number}
        - {maximum: 1000, minimum: 0.001, type: number}
        type: array
      population: {maximum: 20000, minimum: 20, type: integer}
      most_listeners: {maximum: 1000, minimum: 3, type: integer}
      seed: {exclusiveMaximum: 4294967296, minimum: 0, type: integer}
    type: object
  Softer:
    additionalProperties: false
    properties:
      runs: {maximum: 100, minimum: 1, type: integer}
      tones: {maximum: 500, minimum: 8, type: integer}
      interval_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 5, minimum: 0.25, type: number}
        - {maximum: 5, minimum: 0.25, type: number}
        type: array
      drop_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 40, minimum: 0, type: number}
        - {maximum: 40, minimum: 0, type: number}
        type: array
    type: object
  SpectrogramSettings:
    additionalProperties: false
    properties:
      rate: {maximum: 48000, minimum: 8000, type: integer}
      window_s: {maximum: 0.2, minimum: 0.005, type: number}
      hop_s: {maximum: 0.005, minimum: 0.0005, type: number}
      fft_size: {maximum: 8192, minimum: 128, type: integer}
      high_hz: {maximum: 24000, minimum: 2000, type: number}
      range_db: {maximum: 120, minimum: 20, type: number}
      release_db_per_s: {maximum: 20, minimum: 0, type: number}
    type: object
  SpeechDesign:
    additionalProperties: false
    properties:
      group: {type: string}
      timbres:
        items: {type: string}
        minItems: 2
        type: array
      rate: {maximum: 96000, minimum: 8000, type: integer}
      duration_s: {maximum: 120, minimum: 2, type: number}
      edge_ramp_s: {maximum: 120, minimum: 0, type: number}
      gain_db: {maximum: 120, minimum: -120, type: number}
      rove_db: {maximum: 40, minimum: 0, type: number}
      sequences: {maximum: 64, minimum: 1, type: integer}
      token_s: {maximum: 120, minimum: 0.05, type: number}
      ramps_s:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: 0, type: number}
        - {maximum: 120, minimum: 0, type: number}
        type: array
      reference_percentile: {maximum: 100, minimum: 50, type: number}
      repetitions: {maximum: 1000, minimum: 1, type: integer}
      controls: {maximum: 100000, minimum: 4, type: integer}
      most_uses: {maximum: 1000, minimum: 1, type: integer}
      foreground_words: {maximum: 1000, minimum: 1, type: integer}
      foreground_s: {maximum: 120, minimum: 0.05, type: number}
      foreground_hz:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 48000, minimum: 20, type: number}
        - {maximum: 48000, minimum: 20, type: number}
        type: array
      foreground_db:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 120, minimum: -120, type: number}
        - {maximum: 120, minimum: -120, type: number}
        type: array
      quadrants: {maximum: 100, minimum: 2, type: integer}
      control_shares:
        items: {exclusiveMinimum: 0, maximum: 1000, type: number}
        type: array
    type: object
  StatisticsSettings:
    additionalProperties: false
    properties:
      alpha: {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
      least_answered: {exclusiveMinimum: 0, maximum: 1, type: number}
    type: object
  StimuliSettings:
    additionalProperties: false
    properties:
      bank:
        anyOf:
        - {format: path, type: string}
        - {type: 'null'}
      seed: {$ref: '#/$defs/Seeds'}
      music: {$ref: '#/$defs/MusicDesign'}
      music2: {$ref: '#/$defs/Music2Design'}
      nature: {$ref: '#/$defs/NatureDesign'}
      speech: {$ref: '#/$defs/SpeechDesign'}
      level_matched: {$ref: '#/$defs/LevelMatchedDesign'}
      p300: {$ref: '#/$defs/P300Design'}
      melodies: {$ref: '#/$defs/MelodiesDesign'}
      regularity: {$ref: '#/$defs/RegularityDesign'}
    type: object
  StreamingSettings:
    additionalProperties: false
    properties:
      low_hz: {maximum: 24000, minimum: 1, type: number}
      tone_s: {maximum: 1, minimum: 0.04, type: number}
      triplets: {maximum: 200, minimum: 2, type: integer}
      repetition_s: {maximum: 1, minimum: 0.04, type: number}
      coherent_semitones: {exclusiveMinimum: 0, maximum: 72, type: number}
      split_semitones: {exclusiveMinimum: 0, maximum: 72, type: number}
    type: object
  SurprisalSettings:
    additionalProperties: false
    properties:
      hazard: {exclusiveMaximum: 1, minimum: 1.0e-06, type: number}
      hypotheses: {maximum: 255, minimum: 2, type: integer}
      range_bits:
        maxItems: 2
        minItems: 2
        prefixItems:
        - {maximum: 100, minimum: 0, type: number}
        - {maximum: 100, minimum: 0, type: number}
        type: array
      cutoff: {maximum: 10, minimum: 0, type: number}
    type: object
  Switch: {type: boolean}
  SwitchSettings:
    additionalProperties: false
    properties:
      distractor_hz: {maximum: 24000, minimum: 1, type: number}
      after_triplets: {maximum: 200, minimum: 1, type: integer}
    type: object
  TaskSettings:
    additionalProperties: false
    description: A value of None leaves the choice to the task or the experiment. docs/listening.md describes each.
    properties:
      task:
        anyOf:
        - enum: [yes_no, which, rating, press, attend]
          type: string
        - {type: 'null'}
        default: null
      instructions:
        anyOf:
        - {maxLength: 50000, pattern: \S, type: string}
        - {type: 'null'}
        default: null
      question:
        anyOf:
        - {maxLength: 50000, pattern: \S, type: string}
        - {type: 'null'}
        default: null
      labels:
        anyOf:
        - items: {maxLength: 200, type: string}
          type: array
        - {type: 'null'}
        default: null
      words:
        additionalProperties: {maxLength: 50000, pattern: \S, type: string}
        type: object
      points:
        anyOf:
        - {maximum: 10, minimum: 2, type: integer}
        - {type: 'null'}
        default: null
      partners: {default: 4, maximum: 100, minimum: 2, multipleOf: 2, type: integer}
      practice:
        anyOf:
        - {maximum: 1000, minimum: 0, type: integer}
        - {format: path, type: string}
        - {type: 'null'}
        default: null
      repeats: {default: 1, maximum: 100, minimum: 1, type: integer}
      share: {default: 1, exclusiveMinimum: 0, maximum: 1, type: number}
      catch:
        anyOf:
        - {format: path, type: string}
        - {type: 'null'}
        default: null
      catch_pass: {default: 0.75, maximum: 1, minimum: 0, type: number}
      address:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
      consent:
        anyOf:
        - {maxLength: 50000, pattern: \S, type: string}
        - {type: 'null'}
        default: null
      id_parameter: {default: PROLIFIC_PID, pattern: '^[\w-]{1,40}$', type: string}
      headphones:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
      completion_code:
        anyOf:
        - {maxLength: 50000, pattern: \S, type: string}
        - {type: 'null'}
        default: null
      redirect:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
      screen_out_code:
        anyOf:
        - {maxLength: 50000, pattern: \S, type: string}
        - {type: 'null'}
        default: null
      invited_only: {default: false, type: boolean}
      most_listeners: {default: 5000, maximum: 100000, minimum: 1, type: integer}
    type: object
  ToneSettings:
    additionalProperties: false
    properties:
      amplitude: {exclusiveMinimum: 0, maximum: 1000, type: number}
      ramp_s: {maximum: 0.02, minimum: 0, type: number}
    type: object
properties:
  adaptive: {$ref: '#/$defs/AdaptiveSettings'}
  drex: {$ref: '#/$defs/DrexSettings'}
  kayser: {$ref: '#/$defs/KayserSettings'}
  loudness: {$ref: '#/$defs/LoudnessSettings'}
  paper: {$ref: '#/$defs/PaperSettings'}
  models: {$ref: '#/$defs/ModelSources'}
  experiments: {$ref: '#/$defs/ExperimentTables'}
  builtin_experiments: {$ref: '#/$defs/Switch'}
  stimuli: {$ref: '#/$defs/StimuliSettings'}
  analysis: {$ref: '#/$defs/AnalysisSettings'}
  attention: {$ref: '#/$defs/AttentionSettings'}
  labelled: {$ref: '#/$defs/Folder'}
  people: {$ref: '#/$defs/Folder'}
  kinds: {$ref: '#/$defs/Folder'}
  esc10: {$ref: '#/$defs/Folder'}
  paradigms: {$ref: '#/$defs/ParadigmSettings'}
  agreement: {$ref: '#/$defs/AgreementSection'}
  listening: {$ref: '#/$defs/ListeningSettings'}
type: object
