# The plain baseline: the RMS level in decibels above its running mean.
loudness:
  rate: 16000 # as the paper model hears
  step_ms: 10
  window_ms: 200 # as the paper model's bins
  memory_s: 4
  threshold_db: 9 # above the swells of steady brown noise
