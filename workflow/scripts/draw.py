from joblog import snakemake

from importlib import import_module
from pathlib import Path

from earmark._support.style import save_figure, style
from earmark.study.results import read_result

module = import_module(snakemake.params.module)
with style():
    for path in map(Path, snakemake.input):
        # One function draws all the figures that are called NAME-something.
        figure = getattr(module, path.stem.partition("-")[0])(read_result(path))
        save_figure(figure, *map(path.with_suffix, (".png", ".pdf", ".svg")))
