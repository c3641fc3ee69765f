"""The `adaptive` model: deviance from the remembered background, weighed by a small network."""
