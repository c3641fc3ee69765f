"""Schema of the `listening` section."""

from earmark.settings import Settings


class ListeningSettings(Settings):
    pass
