"""Schema of the `paper` section."""

from earmark.settings import Settings


class PaperSettings(Settings):
    pass
