"""The weights under which a model hears an experiment."""

from earmark.models.spec import ModelSpec
from earmark.models.weights import Weights


def weight_sets(spec: ModelSpec) -> dict[tuple[str, str], Weights]:
    """Return a model's own weights, by the `weights` and `fit` that name them in the scores."""
    return {("pooled" if spec.weights.arrays else "none", "all"): spec.weights}
