from importlib import import_module
from pathlib import Path

import pandas as pd

from earmark.style import save_figure, style

module = import_module(snakemake.params.module)
with style():
    for path in map(Path, snakemake.input):
        figure = getattr(module, path.stem)(pd.read_csv(path))
        for suffix in (".png", ".pdf"):
            save_figure(figure, path.with_suffix(suffix))
