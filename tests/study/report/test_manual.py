import shutil

import pytest
from PIL import Image

from earmark._support.resources import PROJECT
from earmark.study.report.manual import pages, picture_source, with_figures
from earmark.study.results import read_result

REFERENCE = PROJECT / "config" / "reference"


@pytest.mark.parametrize("page", pages(PROJECT), ids=lambda page: page.name)
def test_a_page_shows_the_accepted_figures(page):
    text = page.read_text("utf-8")
    assert with_figures(text, REFERENCE) == text


def test_the_readmes_table_and_picture_follow_the_references(tmp_path):
    metrics, readme = read_result(REFERENCE / "metrics.csv"), (PROJECT / "README.md").read_text("utf-8")
    other = shutil.copytree(REFERENCE, tmp_path / "other")
    metrics.assign(value=7.77).to_csv(other / "metrics.csv", index=False)
    assert "| 7.77 |" in with_figures(readme, other)
    with Image.open(PROJECT / "docs/results.png") as picture:
        assert picture.info["Source"] == picture_source(metrics)
