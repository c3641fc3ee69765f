"""The source files behind a result, so that no result outlives an edit to its code."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

from earmark._support.resources import PACKAGE

LIBRARIES = {"site-packages", "dist-packages"}
T = TypeVar("T")


def _cached_for_earmark(function: Callable[..., T]) -> Callable[..., T]:
    """Earmark's own code is loaded once in a process, but a user's is loaded again when it is edited."""
    cached = cache(function)

    @wraps(function)
    def call(path: Path, *others: Any) -> T:
        return (cached if path == PACKAGE.parent or path.is_relative_to(PACKAGE) else function)(path, *others)

    return call


def imported(*starts: Path, with_earmark: bool = True) -> set[Path]:
    """The files themselves, and every file of ours that they import, however indirectly.

    Ours is Earmark, a file's own package, and any module that is not installed among the libraries: what
    lies beside a start, on PYTHONPATH, or in an editable install.
    """
    found: set[tuple[Path, Path]] = set()
    pending = [(start, start.parent) for start in starts]
    while pending:
        file, home = pending.pop()
        home = PACKAGE.parent if (is_earmarks := file.is_relative_to(PACKAGE)) else home
        if (file, home) not in found and (with_earmark or not is_earmarks):
            found.add((file, home))
            pending += [(each, home) for each in _imports(file, home)]
    return {file for file, _ in found}


def libraries(*starts: Path) -> dict[str, str]:
    """The version of each installed package that a user's files import, directly or through their own."""
    files = imported(*starts, with_earmark=False)
    return versions(module for file in files for level, module in _named(file) if not level)


def versions(modules: Iterable[str]) -> dict[str, str]:
    """The installed packages that hold these modules, with their versions."""
    from importlib.metadata import version  # slow, and seldom needed

    names = {name for module in modules for name in _packages().get(module.split(".")[0], ())}
    return {name: version(name) for name in sorted(names, key=str.lower)}


def content(*paths: Path) -> str:
    """Digest files, and the files within folders."""
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return hashlib.sha256(b"".join(_digest(file) for file in files if file.is_file())).hexdigest()[:16]


@_cached_for_earmark
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def _packages() -> Mapping[str, list[str]]:
    from importlib.metadata import packages_distributions

    return packages_distributions()


def _named(file: Path) -> set[tuple[int, str]]:
    try:
        return set(_modules(ast.parse(file.read_bytes()).body))
    except (SyntaxError, ValueError):  # if the file is ever imported, Python will say what is wrong
        return set()


@_cached_for_earmark
def _imports(file: Path, home: Path) -> list[Path]:
    """`home` is the folder of the script or model that leads here, whose modules are known by name alone."""
    text, named = file.read_bytes(), _named(file)
    modules = {module for level, module in named if not level}
    by_name: list[Path] = []
    if "earmark" in modules:  # which loads its functions on first use, and they their models by name
        used = {module for name, module in _exports().items() if name.encode() in text}
        modules |= used
        if any(module.endswith(".api") for module in used):
            by_name = list(PACKAGE.glob("models/*/model.py"))
    places = [(module, root) for module in modules for root in _roots(module.split(".")[0], file, home)]
    places += [(module, file.parents[level - 1]) for level, module in named if 0 < level <= len(file.parents)]
    return by_name + [found for module, root in places for found in module_files(module, root)]


@cache
def _exports() -> dict[str, str]:
    """The module of each public name."""
    lines = [
        node
        for node in ast.parse((PACKAGE / "__init__.pyi").read_bytes()).body
        if isinstance(node, ast.ImportFrom)
    ]
    return {alias.name: f"earmark.{line.module}" for line in lines for alias in line.names}


def _roots(top: str, file: Path, home: Path) -> list[Path]:
    """The folders in which `file` may find the module or package `top`."""
    if top == "earmark":
        return [PACKAGE.parent]
    if top in sys.stdlib_module_names or file.is_relative_to(PACKAGE):
        return []
    own_package = [folder.parent for folder in file.parents if folder.name == top]
    return own_package + [root for root in (home, *_places(top)) if not LIBRARIES & set(root.parts)]


def _places(top: str) -> list[Path]:
    """The folders from which Python would import `top` now. Nothing is imported."""
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:  # a module that was made at run time
        return []
    paths = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
    return [Path(path).parent for path in paths if path]


def _modules(statements: list[ast.stmt]) -> Iterator[tuple[int, str]]:
    """Yield each name that may be a module, after the number of dots before it."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = [node.module or "__init__"]
            names += [".".join(filter(None, [node.module, alias.name])) for alias in node.names]
            yield from ((node.level, name) for name in names)
        elif not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)):
            for part in ("body", "orelse", "finalbody", "handlers", "cases"):
                yield from _modules(getattr(node, part, []))


def module_files(module: str, root: Path) -> list[Path]:
    """The files that importing `module` runs: its packages' and its own."""
    parts = module.split(".")
    return [file for end in range(len(parts)) if (file := _file(root, *parts[: end + 1]))]


@_cached_for_earmark
def _file(root: Path, *parts: str) -> Path | None:
    path = root.joinpath(*parts)
    return next((file for file in (path / "__init__.py", Path(f"{path}.py")) if file.is_file()), None)
