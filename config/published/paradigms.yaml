# For each paradigm: what listeners are known to do.
# Each finding comes from its source's abstract, and no source used our stimuli. A source is named by its
# journal where the abstract that we read did not show its authors.
oddball:
  title: Oddball
  listeners: A rare tone 10% higher evokes a mismatch negativity at 0.15 to 2.4 s a tone, though less at the slowest rate.
  source: Sabri & Campbell (2001)
  url: https://doi.org/10.1016/s0926-6410%2801%2900026-x
rarer:
  title: Rarer deviants
  listeners: The mismatch negativity grows as deviants become rarer.
  source: Sabri & Campbell (2001)
  url: https://doi.org/10.1016/s0926-6410%2801%2900026-x
larger:
  title: Larger deviants
  listeners: The mismatch response to two-tone complexes is stronger when their spectrum differs more from the standard's.
  source: Vihla, Lounasmaa & Salmelin (2000)
  url: https://doi.org/10.1073/pnas.180317297
shorter:
  title: Shorter tones
  listeners: A rare shorter sound evokes a mismatch negativity.
  source: Neuroscience Letters 107, 347 (1989)
  url: https://doi.org/10.1016/0304-3940%2889%2990844-6
softer:
  title: Softer tones
  listeners: A rare softer tone evokes a mismatch negativity, which is larger the softer it is.
  source: Neuroscience Letters 98, 217 (1989)
  url: https://research.aalto.fi/en/publications/do-event-related-potentials-reveal-the-mechanism-of-the-auditory-
alternation:
  title: A repeat in ABAB
  listeners: A repeated pitch among two that alternate evokes what seems to be a mismatch negativity.
  source: Psychophysiology (1988)
  url: https://doi.org/10.1111/j.1469-8986.1988.tb01239.x
omission:
  title: Omission
  listeners: A missing tone evokes a clear mismatch negativity only when tones come less than 0.15 s apart.
  source: Yabe, Tervaniemi, Reinikainen & Näätänen (1997)
  url: https://doi.org/10.1097/00001756-199705260-00035
pips:
  title: Regular to random
  listeners: Listeners quickly notice when a regular pattern of tone pips turns random.
  source: Jaunmahomed & Chait (2012)
  url: https://doi.org/10.3389/fpsyg.2012.00396
recurring:
  title: A recurring call
  listeners: The skin's orienting response fades over the first eight hearings of a tone, and returns for a tone of another pitch.
  source: Psychophysiology 2, 103 (1965)
  url: https://doi.org/10.1111/j.1469-8986.1965.tb03254.x
