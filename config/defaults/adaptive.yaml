# The adaptive model is ours, so none of these comes from a paper. docs/adaptive.md has each one's equation.
adaptive:
  background:
    memory_s: 8 # in this time a band's ceiling fades towards the sound, to 1/e
    recent_s: 0.25 # the same for the ceiling over which a sound rises
    lag_s: 0.26 # the latest sound is left out of both
    spread: 0.5 # how much more a band must exceed its ceiling if its range is wide
    inhibition: 1.4 # so many times the change in the bands around is taken from each
    brevity: 0.4 # how much less a sound counts if it is over within 60 ms
  onsets:
    threshold: 0.08 # the least flux that starts a sound
    over_flicker: 3 # and so many times the usual flux are added to that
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
    spectrum: 0.4 # a sound that differs by this much counts as a sixteenth of a hearing
    strength: 0.5
  # salience = presence + max(novelty, deviance)
  presence: 3 # the most that a sound scores just for being heard; keep it under the threshold
  novelty_gain: 26 # for each unit of excess over the ceiling
  gap_gain: 2.7 # for each dB by which the whole level falls out of its range
  deviance_gain: 21 # for each nat of surprise
  clear_rise: 3.5 # from this rise on, a sound's surprise counts among irregular sounds too
  regular_surprise: 1.7 # sounds are regular if their usual surprise is under this
  build_up_s: 1
  warm_up_s: 0 # the salience is 0 for this long at the start
  threshold: 12
  every_sound: false # true makes the curve the level over the background, in dB, to list every distinct sound
  every_sound_db: 5 # the threshold then
  checks:
    noise_s: 600 # of each steady noise in the report
