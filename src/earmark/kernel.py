"""How the default model's loops are compiled, so that its first run is short."""

from typing import Any

import numba

# Without the GIL, so that the stages of a recording overlap. The C wrapper would only slow the compiling.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Any = None, /, *, fastmath: bool | set[str] = True) -> Any:
    """Compile a function that Python calls. It is kept for later runs."""
    compiled = numba.njit(cache=True, fastmath=fastmath, **_OPTIONS)
    return compiled(function) if function else compiled


def inner(function: Any) -> Any:
    """Compile a function that kernels call, with their `fastmath`. It must be in their file to be kept."""
    return numba.extending.register_jitable(**_OPTIONS)(function)
