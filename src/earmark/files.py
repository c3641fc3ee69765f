"""Writing files whole or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, which becomes `path` only if the block succeeds."""
    path = Path(path)
    if path.is_char_device() or path.is_fifo():  # such as /dev/null, which must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".earmark-") as folder:
        scratch = Path(folder) / path.name
        yield scratch
        if scratch.is_dir() and path.is_dir():
            shutil.rmtree(path)
        scratch.replace(path)
