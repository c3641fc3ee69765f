"""The built manual, on a phone."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from earmark._support.resources import PROJECT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, "-m", "sphinx", "-q", "-c", "docs", ".", folder], cwd=PROJECT, check=True)
    return folder


@pytest.fixture(scope="module")
def page():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 390, "height": 800})


@pytest.mark.parametrize("typed", ["d′", "d'", "d’", "d-prime", "D prime", "dprime", "AUC"])
def test_a_search_for_a_term_finds_the_glossary_first(site, page, typed):
    page.goto(f"{(site / 'search.html').as_uri()}?q={typed}")
    assert "glossary.html" in page.locator("ul.search a").first.get_attribute("href")


def test_no_formula_is_cut(site, page):
    widths = []
    for file in site.glob("docs/*.html"):
        if "<math" in file.read_text("utf-8"):
            page.goto(file.as_uri())
            found = page.locator("div.math").evaluate_all(
                "all => all.map(each => each.scrollWidth - each.clientWidth)"
            )
            widths += [(file.name, excess) for excess in found]
    assert widths and not [each for each in widths if each[1] > 1]
