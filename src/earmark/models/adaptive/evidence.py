"""What the stages find out about each frame. The readout and the fit to labels work from these columns."""

FEATURES = ("loudness", "pitch", "timbre", "gap")
LOUDNESS, PITCH, TIMBRE, GAP = range(len(FEATURES))
REGIONS = 8  # of equally many bands

TIME = 0  # since the start, in seconds
# From the background, in dB.
RISE, USUAL_RISE, EXCESS, LOUDER, SOFTER = range(1, 6)
LEVEL = 6  # over the floor, in dB, for listing every sound
# From the memory, about the latest sound.
SURPRISE, USUAL_SURPRISE, DISTANCE, HEARINGS = range(7, 11)
# The traits, which a user's preferences weigh: the parts of each region and feature, and how long it lasts.
FIRST_REGION = 11
FIRST_FEATURE = FIRST_REGION + REGIONS
LASTING = FIRST_FEATURE + len(FEATURES)
COLUMNS = LASTING + 1
TRAITS = COLUMNS - FIRST_REGION

# The frames before and after one that the stages read in order to judge it.
PAST, AHEAD = 8, 17
OPENING = 256  # the first frames have no past, so they are held back until they can stand in for one
