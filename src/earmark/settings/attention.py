"""Schema of the `attention` section."""

from earmark.settings import Settings


class AttentionSettings(Settings):
    pass
