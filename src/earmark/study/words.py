"""The words in which the report and the manual name what the tables hold."""

import re

_METRICS = {
    "dprime_tuned": "d′, threshold tuned on the trials",
    "dprime_chance": "tuned d′ of shuffled scores",
    "dprime_cv": "d′, held-out trials",
    "dprime_unseen": "d′, sounds unseen",
    "dprime_buildup": "build-up of d′",
    "auc": "AUC",
    "auc_cv": "AUC, held-out trials",
    "auc_unseen": "AUC, sounds unseen",
    "auc_over_paper": "AUC less that of the paper's model",
    "peak_in_event": "share of peaks inside the event",
    "rho_strength": "ρ with salience strength",
    "rho_strength_p": "p of ρ with salience strength",
    "ttest_p": "p of tests above controls",
    "mean_test_score": "mean score of test trials",
    "mean_control_score": "mean score of controls",
}
_TERMS = {
    "timbre_bg": "background timbre",
    "timbre_fg": "foreground timbre",
    "ci_low": "interval from",
    "ci_high": "interval to",
}
_PARTS = {"dprime": "d′", "db": "(dB)", "hz": "(Hz)", "s": "(s)", "mb": "(MB)", "sir": "SIR", "sdr": "SDR"}


def words(name: object) -> str:
    """A metric's or a column's name in words."""
    text = str(name)
    return _METRICS.get(text) or _TERMS.get(text) or re.sub(r"[^_ ]+", _part, text).replace("_", " ")


def model_words(model: str, weights: str) -> str:
    return f"{model}, fitted to this experiment" if weights == "per_experiment" else model


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _part(match: re.Match[str]) -> str:
    return _PARTS.get(match[0], match[0])
