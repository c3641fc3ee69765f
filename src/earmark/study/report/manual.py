"""The figures in the README and the manual, written from the accepted tables in config/reference/.

A page holds `<!-- generated: NAME -->` and `<!-- /generated -->`; manual/NAME.md.j2 fills the space between.
"""

import hashlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from earmark._support.style import style
from earmark.study.report.page import environment
from earmark.study.results import read_result
from earmark.study.salience.comparison_figures import models_compared
from earmark.study.salience.figure_data import headlines

TEMPLATES = Path(__file__).parent / "manual"
_BLOCK = re.compile(r"(<!-- generated: ([\w-]+) -->\n).*?(?=<!-- /generated -->)", re.DOTALL)


def keep_tables(tables: Iterable[str], reference: Path) -> None:
    """Copy to `reference` those of a run's tables that the manual quotes, beside the metrics."""
    templates = "".join(file.read_text("utf-8") for file in TEMPLATES.iterdir())
    for table in map(Path, tables):
        if table.stem != "metrics" and f'table("{table.stem}")' in templates:
            shutil.copyfile(table, reference / table.name)


def pages(project: Path) -> list[Path]:
    return [*project.glob("README.md"), *sorted(project.glob("docs/**/*.md"))]


def with_figures(page: str, reference: Path) -> str:
    """Return a page with each of its generated blocks made anew."""
    templates = environment(TEMPLATES, trim_blocks=True, lstrip_blocks=True)
    templates.globals["table"] = lambda name: read_result(reference / f"{name}.csv")
    return _BLOCK.sub(
        lambda block: f"{block[1]}\n{templates.get_template(f'{block[2]}.md.j2').render().strip()}\n\n", page
    )


def update_manual(project: Path) -> None:
    reference = project / "config" / "reference"
    for page in pages(project):
        page.write_text(with_figures(page.read_text("utf-8"), reference), "utf-8")
    if (project / "docs").is_dir():  # an installed package has none
        metrics = read_result(reference / "metrics.csv")
        with style():
            figure = models_compared(headlines(metrics))
            figure.savefig(project / "docs" / "results.png", metadata={"Source": picture_source(metrics)})


def picture_source(metrics: pd.DataFrame) -> str:
    """A digest of the values behind the picture. Stored in it, it shows whether the picture is current."""
    return hashlib.sha256(headlines(metrics).to_csv(index=False).encode()).hexdigest()
