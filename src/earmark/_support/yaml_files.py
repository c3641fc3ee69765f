"""YAML files of settings, in which nothing that was written is dropped."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from earmark.errors import EarmarkError, naming


def read_yaml(path: str | PathLike[str]) -> dict[str, Any]:
    """Return a file's mapping. A section written twice is joined; two values for one key are refused."""
    with naming(path):
        try:
            values = yaml.load(Path(path).read_bytes(), Loader=_Loader)
        except OSError as error:
            raise EarmarkError(error.strerror) from None
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise EarmarkError(f"not valid YAML: {error}") from None
        if not isinstance(values, dict | None):
            raise EarmarkError("expected `key: value` lines")
    return values or {}


def dotted(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten nested mappings to keys like "paper.kalman.gate". One key cannot have two values."""
    flat: dict[str, Any] = {}
    for key, value in values.items():
        name = f"{prefix}{key}"
        flat = _joined(flat, dotted(value, f"{name}.") if isinstance(value, Mapping) else {name: value})
    return flat


def merged(values: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return nested `values` with `dotted` changes laid over them."""
    result = dict(values)
    for name, change in changes.items():
        key, _, rest = name.partition(".")
        if rest:
            change = merged(result[key] if isinstance(result.get(key), Mapping) else {}, {rest: change})
        result[key] = change
    return result


def _joined(first: Any, second: Any, key: str = "") -> Any:
    if isinstance(first, dict) and isinstance(second, dict):
        shared = first.keys() & second.keys()
        return first | second | {name: _joined(first[name], second[name], f"{key}.{name}") for name in shared}
    if first != second:
        raise EarmarkError(f"{key.lstrip('.')} is given twice, as {first!r} and as {second!r}")
    return first


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        pairs = [(key, value) for key, value in node.value if not key.tag.endswith(":merge")]
        everything = super().construct_mapping(node, deep=True)
        written: dict[Any, Any] = {}
        for key, value in pairs:
            written = _joined(written, {self.construct_object(key): self.construct_object(value, deep=True)})
        return everything | written
