"""What composes each of our experiments. Each is loaded by name, when its trials are made."""

COMPOSERS = {
    "music": f"{__package__}.music:Music",
    "music2": f"{__package__}.music:Music2",
    "nature": f"{__package__}.nature:Nature",
    "speech": f"{__package__}.speech:Speech",
    "level_matched": f"{__package__}.level_matched:LevelMatched",
    "p300": f"{__package__}.studies:p300",
    "melodies": f"{__package__}.studies:melodies",
    "regularity": f"{__package__}.studies:regularity",
}
