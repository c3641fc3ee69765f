"""The report: one page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import yaml
from markupsafe import Markup

from earmark.study.experiments.registry import title_of
from earmark.study.experiments.trial_table import factor_name
from earmark.study.report.advice import for_detection, for_people
from earmark.study.report.conclusions import conclusions
from earmark.study.results import read_result
from earmark.study.salience.figure_data import headlines
from earmark.study.style import model_looks
from earmark.study.words import listed, model_words, words

TEMPLATES = Path(__file__).parent / "sections"


def report_templates(figures: Sequence[str], tables: Sequence[str], **context: Any) -> jinja2.Environment:
    """`figures` are PNG files and `tables` CSV files; the templates ask for them by name."""
    pictures, sheets = ({Path(path).stem: Path(path) for path in paths} for paths in (figures, tables))
    numbers = count(1)

    def figure(name: str, caption: str, alt: str) -> Markup:
        """`caption` says how to read the figure, and `alt` what it looks like."""
        html = (
            '<figure id="{0}"><label class="picture" for="enlarge-{0}"><img src="{1}" alt="{2}"></label>'
            '<figcaption><label class="enlarge"><input type="checkbox" id="enlarge-{0}"> Enlarge</label> '
            "<b>Figure {3}.</b> {4}</figcaption></figure>"
        )
        source = data_url(pictures[name].read_bytes(), "image/png")
        return Markup(html).format(name, source, alt, next(numbers), caption)

    @cache
    def table(name: str) -> pd.DataFrame:
        return read_result(sheets[name])

    def has(name: str) -> bool:
        """Whether the study made this figure, or this table with any rows."""
        return not table(name).empty if name in sheets else name in pictures

    templates = environment(TEMPLATES, autoescape=jinja2.select_autoescape(["html.j2"]))
    shared = (by_experiment, by_measure, figure, for_detection, for_people, has, model_looks, show, table)
    templates.globals.update(
        {function.__name__: function for function in shared}, as_yaml=_as_yaml, **context
    )
    return templates


def environment(folder: Path, **options: Any) -> jinja2.Environment:
    """Templates with the functions that the report and the manual share."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder), undefined=jinja2.StrictUndefined, **options
    )
    shared = (conclusions, factor_name, headlines, interval, listed, model_words, number, title_of, words)
    templates.globals.update({function.__name__: function for function in shared})
    templates.filters["title_of"] = title_of
    return templates


def number(value: float, style: str = ".3g") -> str:
    return "" if pd.isna(value) else f"{value:{style}}".replace("-", "−")


def interval(value: float, low: float, high: float, style: str = ".2f") -> str:
    bounds = f" ({number(low, style)}\xa0to\xa0{number(high, style)})" if low < high else ""
    return number(value, style) + bounds


def show(table: pd.DataFrame) -> Markup:
    """A table whose headings are in words. Its index is shown if it has names.

    One column names the rows, and stays in view when the table scrolls. So an outer index makes a table each.
    """
    if table.index.nlevels > 1:
        return Markup("").join(
            Markup('<p class="title">{}</p>').format(name) + show(rows.droplevel(0))
            for name, rows in table.groupby(level=0, sort=False)
        )
    table = table.rename(columns=words)
    html = table.to_html(
        index=any(table.index.names),
        index_names=False,
        border=0,
        na_rep="",
        float_format=number,
        justify="left",
    )
    return Markup(f'<div class="table" tabindex="0">{html}</div>')


def by_experiment(metrics: pd.DataFrame, labels: Mapping[str, str] | Sequence[str]) -> pd.DataFrame:
    """Lay some metrics out with a column for each experiment, and their intervals in brackets."""
    labels = labels if isinstance(labels, Mapping) else {metric: words(metric) for metric in labels}
    rows = metrics[metrics["metric"].isin(list(labels))]
    marks = rows["at_ceiling"].map({True: "*", False: ""}) if "at_ceiling" in rows else [""] * len(rows)
    models = list(map(model_words, rows["model"], rows["weights"]))
    cells = rows.assign(
        measure=pd.Categorical(rows["metric"].map(labels), list(labels.values())),
        model=pd.Categorical(models, list(dict.fromkeys(models))),
        cell=[
            interval(*values) + mark
            for values, mark in zip(rows[["value", "ci_low", "ci_high"]].to_numpy(), marks, strict=True)
        ],
    )
    table = cells.pivot(index=["measure", "model"], columns="experiment", values="cell")
    return table[list(rows["experiment"].unique())].rename(columns=title_of).rename_axis(columns=None)


def by_measure(metrics: pd.DataFrame, labels: Sequence[str]) -> pd.DataFrame:
    """The same for one experiment, with a column for each metric."""
    return by_experiment(metrics, labels).iloc[:, 0].unstack("measure").rename_axis(columns=None)


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _as_yaml(values: Any) -> str:
    return yaml.safe_dump(values, sort_keys=False, default_flow_style=None).removesuffix("...\n").strip()
