adaptive:
  probe_noise_s: 5
