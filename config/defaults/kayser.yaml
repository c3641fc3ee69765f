# Kayser, Petkov, Lippert & Logothetis 2005. "Code" is the authors' released MATLAB code.
kayser:
  spectrogram:
    rate: 16000 # paper
    window_s: 0.037 # paper; the code has 0.05
    hop_s: 0.001 # paper; the code has 22 samples
    fft_size: 1024 # paper; a power of 2
    high_hz: 7500 # ours: above this, the edge left by resampling would be the most salient thing
    range_db: 60 # ours: the floor lies this far under the loudest recent frame
    release_db_per_s: 1 # ours: how fast that frame is forgotten
  filters: # sizes at the finest scale; widths are standard deviations of Gaussians
    scales: 4 # paper
    surround_steps: [1, 2] # code: a surround is this many scales coarser than its centre
    period_hz: 500 # code: the cosine across frequency
    reach_hz: 350 # code: where the filters are cut off, on either side
    width_hz: 70 # code
    sideband_width_hz: 160 # code: wide enough to take in the cosine's troughs
    excitation_s: 0.005 # code
    inhibition_s: 0.0065 # code
    inhibition_lag_s: 0.03 # paper; the code has 26 frames
    inhibition_strength: 0.5 # paper
    taper_cells: 11 # code: each edge of a map fades over this many cells
  normalisation:
    block_s: 0.15 # paper
    before_s: 0.225 # paper
    after_s: 0.075 # paper
    exponent: 1 # paper; the code has 2
    least_contrast_db: 3 # ours: a flatter map is not stretched to the full range
  step_s: 0.01 # ours: the curve keeps the map's maximum over each step
  threshold: 2.1 # ours: above steady noise, even from a file sampled at 8 kHz
