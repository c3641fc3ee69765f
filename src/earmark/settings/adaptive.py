"""Schema of the `adaptive` section."""

from earmark.settings import Settings


class AdaptiveSettings(Settings):
    pass
