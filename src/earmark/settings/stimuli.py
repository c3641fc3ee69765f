"""Schema of the `stimuli` section."""

from earmark.settings import Settings


class StimuliSettings(Settings):
    pass
