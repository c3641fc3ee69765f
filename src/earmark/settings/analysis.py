"""Schema of the `analysis` section."""

from earmark.settings import Settings


class AnalysisSettings(Settings):
    pass
