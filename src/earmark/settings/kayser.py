"""Schema of the `kayser` section."""

from earmark.settings import Settings


class KayserSettings(Settings):
    pass
