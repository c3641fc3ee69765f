"""Detection measures, statistics, and verdicts against the published values."""
