"""How Earmark's loops are compiled, and kept for later runs."""

import hashlib
import inspect
from collections.abc import Iterator
from functools import cache, partial, wraps
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}


def kernel(function: Any = None, /, *, fastmath: bool | set[str] = True) -> Any:
    """Compile a function that Python calls, and keep it for later runs.

    numba builds constants and callees into the code that it keeps, but notices changes only in the
    function's own file. It keeps the code under the function's name, so the name gets a digest of them all.
    """
    if function is None:
        return partial(kernel, fastmath=fastmath)

    @cache
    def compiled() -> Any:  # at the first call, when everything that it uses is defined
        options: dict[str, Any] = _OPTIONS | {"fastmath": fastmath}
        built_in = "\n".join(_described((function, *options.items()), (), set()))
        function.__qualname__ = f"{function.__name__}_{hashlib.sha256(built_in.encode()).hexdigest()[:16]}"
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # numba has no folder to write to
            return numba.njit(**options)(function)

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        return compiled()(*arguments, **named)

    return call


def inner(function: Any = None, /, *, inline: str = "never") -> Any:
    """Compile a function that kernels call, with their `fastmath`. `inline` is numba's own option."""
    if function is None:
        return partial(inner, inline=inline)
    return numba.extending.register_jitable(inline=inline, **_OPTIONS)(function)


def _described(value: Any, names: tuple[str, ...], seen: set[Any]) -> Iterator[str]:
    """Yield text that changes with `value`, for code that uses it by the attributes `names`."""
    parts: list[Any] = []
    if isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, tuple):
        yield f"{len(value)} {getattr(value, '_fields', '')}"
        parts = list(value)
    elif isinstance(value, set | frozenset):
        yield repr(sorted(map(repr, value)))
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names}"
        parts = list(value.co_consts)
    elif not (callable(value) or isinstance(value, ModuleType)):
        yield repr(value)
    else:
        yield getattr(value, "__name__", "")
        home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        if str(home).partition(".")[0] == "earmark" and (value, names) not in seen:
            seen.add((value, names))
            parts, names = _contents(inspect.unwrap(value), names)
    for part in parts:
        yield from _described(part, names, seen)


def _contents(value: Any, names: tuple[str, ...]) -> tuple[list[Any], tuple[str, ...]]:
    """Return what numba can take from a function, class or module, and the names by which it does."""
    if not isinstance(value, FunctionType):
        members = vars(value)
        return [
            tuple(members.get("_field_defaults", {}).items()),
            *_named(members, ("_fields", *names)),
        ], names
    names = tuple(_names(value.__code__))
    cells = [cell.cell_contents for cell in value.__closure__ or ()]
    # The annotations give the order of the fields of any named tuple that it takes.
    own = [value.__code__, value.__defaults__, *value.__annotations__.values(), *cells]
    return own + _named(value.__globals__, names), names


def _named(space: Any, names: tuple[str, ...]) -> list[Any]:
    return [space[name] for name in names if name in space]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
