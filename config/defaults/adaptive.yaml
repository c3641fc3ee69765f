# The adaptive model is ours, so none of these comes from a paper. docs/adaptive.md has each one's equation.
adaptive:
  contrast:
    masking_db: 36 # a band this far under the others is inaudible
    surround: 1.5 # the width, in regions of 16 bands, of what each band is set against
    corner_hz: 700 # lower frequencies count for less in the level
  background:
    window_s: 0.12 # the sound is averaged over this time
    lag_s: 0.35 # and reaches the ceiling this much later
    memory_s: 10 # in this time the ceiling fades towards the sound, to 1/e
    corner_hz: 80 # lower bands count for less in the excess
  rise: # the excess over a ceiling that fades at once
    window_s: 0.08
    lag_s: 0.24
    memory_s: 0.3
    corner_hz: 300
    level: 0.25 # this part of the level is added to each band's contrast
    faintest: 4.8 # steady noise seldom rises by more
    half: 4.5 # a sound that rises by this much more is half heard
    usual_s: 4 # the usual rise is a mean over this time
  opening:
    left_out_s: 0.5 # of each band's highest values, which may be an event
    margin: 0.4 # this part of the band's range makes up for them
    most_db: 12 # the most by which the first ceiling lies over the band's mean
  onsets:
    threshold: 0.08 # the least flux that starts a sound
    over_flicker: 3 # and so many times the usual flux are added to that
    sure: 0.03 # a sound's surprise counts in full if its flux is so much higher still
  memory:
    sounds: 12 # after so many more, a sound has a quarter of its weight
    context: 3 # how much more a sound weighs if it followed what has just been heard
    depth: 0.5 # how much the sounds before that one count in this
    unheard: 0.02 # the probability of a sound that is like none before
    # The difference in each part of a description at which two sounds are a quarter alike.
    spectrum: 0.25
    shape: 0.3
    level_db: 5
    centre: 0.25
    interval: 0.6
  habituation:
    memory_s: 240 # in this time an earlier sound fades to 1/e
    spectrum: 0.27 # a sound that differs by this much counts as a sixteenth of a hearing
    strength: 2
  # salience = presence + max(novelty, gap, deviance)
  presence: 2.5 # the most that a familiar sound scores
  novelty:
    heard: 6.3 # for a new sound that is fully heard
    contrast: 0.72 # for each unit of excess in the contrast
    level: 0.65 # for each dB of excess in the level
    busy_level: 6 # and so much more in a busy scene, where the contrast counts for less
    busy: 7 # a scene whose usual rise is this high is half busy
  gap: 1.5 # for each dB by which the level falls under its trough
  deviance:
    near: 4.2 # for each nat of surprise
    far: 15 # and up to so much more, if the sound lies far from the prediction
    distance: 25 # at which half of that is reached
    regular: 1.35 # sounds are half regular if their usual surprise is this high
    irregular: 0.33 # the most that deviance counts among irregular sounds
    clear: 52 # there it takes so much rise to reach half of that
  build_up_s: 0.7
  warm_up_s: 0 # the salience is 0 for this long at the start
  threshold: 12
  every_sound: false # true makes the curve the level over the background, in dB, to list every distinct sound
  every_sound_db: 5 # the threshold then
  checks:
    noise_s: 600 # of each steady noise in the report
