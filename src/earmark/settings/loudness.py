"""Schema of the `loudness` section."""

from earmark.settings import Settings


class LoudnessSettings(Settings):
    pass
