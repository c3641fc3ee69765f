"""The one exception that Earmark raises on purpose."""


class EarmarkError(ValueError):
    """Bad input. The message names the cause and is fit to show without a traceback."""
