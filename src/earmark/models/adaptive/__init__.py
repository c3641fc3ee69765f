"""The `adaptive` model: what departs from the remembered background, or from what followed similar sounds."""
