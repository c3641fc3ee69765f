"""How Earmark's loops are compiled."""

from functools import partial
from typing import Any

import numba

# Without the GIL, so that the stages of a recording overlap. The C wrapper would only slow the compiling.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Any = None, /, *, fastmath: bool | set[str] = True) -> Any:
    """Compile a function that Python calls, and keep it for later runs."""
    if function is None:
        return partial(kernel, fastmath=fastmath)
    return numba.njit(cache=True, fastmath=fastmath, **_OPTIONS)(function)


def inner(function: Any = None, /, *, allocates: bool = True, inline: str = "never") -> Any:
    """Compile a function that kernels call, with their `fastmath`.

    It belongs in their file, since numba sees changes only there. If it makes no arrays, `allocates=False`
    spares it counting the references to its slices. `inline` is numba's own option.
    """
    if function is None:
        return partial(inner, allocates=allocates, inline=inline)
    uncounted = {} if allocates else {"_nrt": False}
    return numba.extending.register_jitable(inline=inline, **_OPTIONS, **uncounted)(function)
