"""The source files behind a result, so that no result outlives an edit to its code."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import earmark
from earmark._support.resources import PACKAGE


def imported(*starts: Path) -> set[Path]:
    """The files themselves, and every file of ours that they import, however indirectly.

    Ours is Earmark, a file's own package, and what lies beside the file. Other libraries are not.
    """
    files: set[Path] = set()
    pending = list(starts)
    while pending:
        if (file := pending.pop()) not in files:
            files.add(file)
            pending += _imports(file)
    return files


def content(*paths: Path) -> str:
    """Digest files, and the files within folders."""
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return hashlib.sha256(b"".join(_digest(file) for file in files if file.is_file())).hexdigest()[:16]


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@cache
def _imports(file: Path) -> list[Path]:
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    package = file.parent.relative_to(root).parts
    text = file.read_bytes()
    modules = set(_modules(ast.parse(text).body, package))
    by_name: list[Path] = []
    if "earmark" in modules:  # which loads its functions on first use, and they their models by name
        used = {module for name, module in earmark._EXPORTS.items() if name.encode() in text}
        modules |= used
        if any(module.endswith(".api") for module in used):
            by_name = list(PACKAGE.glob("models/*/model.py"))

    def folder(top: str) -> Path:
        """A user's model imports what lies beside it by name alone, even in a folder with an __init__.py."""
        return PACKAGE.parent if top == "earmark" else root if (top,) == package[:1] else file.parent

    return by_name + [
        found for module in modules for found in module_files(module, folder(module.split(".")[0]))
    ]


def _modules(statements: list[ast.stmt], package: tuple[str, ...]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            module = ".".join(filter(None, [*base, node.module]))
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
        elif not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)):
            for part in ("body", "orelse", "finalbody", "handlers", "cases"):
                yield from _modules(getattr(node, part, []), package)


def module_files(module: str, root: Path) -> list[Path]:
    """The files that importing `module` runs: its packages' and its own."""
    parts = module.split(".")
    return [file for end in range(len(parts)) if (file := _file(root, *parts[: end + 1]))]


@cache
def _file(root: Path, *parts: str) -> Path | None:
    path = root.joinpath(*parts)
    return next((file for file in (path / "__init__.py", Path(f"{path}.py")) if file.is_file()), None)
