"""The one exception that Earmark raises on purpose, and its warnings."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Say = Callable[[str], None]  # takes a note for the user


class EarmarkError(ValueError):
    """What Earmark raises for bad input. The message names the cause, and needs no traceback.

    Examples
    --------
    >>> try:
    ...     earmark.load_config({"paper.kalman.gaet": 9})
    ... except earmark.EarmarkError as error:
    ...     print(error)
    config: paper.kalman.gaet: unknown key
    """


class EarmarkWarning(UserWarning):
    """Something to know about a result, such as a gap in the recording. The message needs no traceback.

    Examples
    --------
    This silences Earmark's warnings, those about damage included.

    >>> import warnings
    >>> warnings.simplefilter("ignore", earmark.EarmarkWarning)
    """


class DamageWarning(EarmarkWarning):
    """A recording is cut off or damaged, so the result covers only the sound that it still holds.

    Examples
    --------
    This refuses damaged recordings, by making the warning an exception.

    >>> import warnings
    >>> warnings.simplefilter("error", earmark.DamageWarning)
    """


class TooShortError(EarmarkError):
    """A sound is shorter than a model needs."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Begin the message of any EarmarkError with the file that it is about, if it has a name."""
    try:
        yield
    except EarmarkError as error:
        if source == "":
            raise
        raise type(error)(f"{source}: {str(error).removeprefix(f'{source}: ')}") from None
