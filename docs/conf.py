"""Sphinx's settings for the manual, which `make docs` builds.

The source is the whole repository, so that links mean on the site what they mean in plain Markdown.
"""

import re
from importlib.metadata import version as installed_version
from textwrap import indent

import typer
from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinx.writers.html5 import HTML5Translator
from typer.cli import get_docs_for_click

from earmark.cli import application

project = "Earmark"
release = installed_version("earmark")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "src/**/LICENCES.md"]
exclude_patterns = [".*", "results", "site"]

myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 4  # the same anchors as on GitHub
smartquotes = False  # they would turn the hyphens of --option into a dash

default_role = "code"  # `name` in a docstring is code, as it is in Markdown
autodoc_typehints = "none"  # the docstrings give each type in words
autodoc_default_options = {"members": True, "member-order": "bysource", "show-inheritance": True}
napoleon_use_rtype = False
napoleon_use_ivar = True

html_theme = "furo"
html_title = project
html_show_copyright = False
html_extra_path = ["index.html"]
html_math_renderer = "mathml"
html_static_path = ["manual.css"]
html_css_files = ["manual.css"]
html_search_language = "en"


class Search(SearchEnglish):
    """English in which d′ is a word, however its prime is typed. Sphinx would search for the letter d."""

    js_splitter_code = """
    var splitQuery = (query) =>
      query.replace(/\\bd[-\\s]?prime\\b|\\bd['\u2019]/gi, "d′").match(/[\\p{L}\\p{N}_′]+/gu) || [];
    """

    def split(self, input: str) -> list[str]:
        return re.findall(r"[\w′]+", input)


def write_mathml(writer: HTML5Translator, formula: nodes.Element) -> None:
    """Browsers set MathML themselves, whereas Sphinx's default would fetch MathJax."""
    if isinstance(formula, nodes.math_block):
        # Formulas that stand side by side are set apart, so that a narrow page can stack them.
        parts = "".join(convert(part, display="block") for part in formula.astext().split(r"\qquad"))
        writer.body.append(f'<div class="math">{parts}</div>')
    else:
        writer.body.append(convert(formula.astext()))
    raise nodes.SkipNode


def add_navigation(_: Sphinx, page: str, source: list[str]) -> None:
    """The README lists the pages under third-level headings, and the site's navigation is that list."""
    if page == root_doc:
        for section in source[0].split("\n### ")[1:]:
            entries = re.findall(r"^\| \[(.+?)\]\((.+?)\)", section, re.MULTILINE)
            pages = "".join(f"{title.replace('`', '')} <{file}>\n" for title, file in entries)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {section.splitlines()[0]}\n\n{pages}```\n"


def add_commands(_: Sphinx, page: str, source: list[str]) -> None:
    """End the page on the commands with each one's `--help`."""
    if page == "docs/commands":
        group = typer.main.get_command(application([]))
        for command in group.commands.values():
            context = typer.Context(command)
            source[0] += "\n" + get_docs_for_click(obj=command, ctx=context, indent=1, call_prefix="earmark")


def index_glossary(_: Sphinx, page: str, source: list[str]) -> None:
    """Make each term a main entry of the index, which a search lists first."""
    if page == "docs/glossary":
        title, *sections = source[0].split("\n## ")
        for at, section in enumerate(sections):
            cells = re.findall(r"^\| (.+?) \|.*\n(?!\|-)", section, re.MULTILINE)
            terms = [term.strip(" `") for cell in cells for term in re.findall(r"[^(),]*[^(), ]", cell)]
            terms += ["d'", "d\u2019", "d prime", "dprime"] if "d′" in terms else []
            entries = "".join(f"!single: {term}\n" for term in terms)
            sections[at] = section.replace(
                "\n", f"\n\n```{{eval-rst}}\n.. index::\n{indent(entries, '   ')}```\n", 1
            )
        source[0] = "\n## ".join([title, *sections])


def setup(app: Sphinx) -> None:
    app.add_search_language(Search)
    app.connect("source-read", index_glossary)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
    app.connect("source-read", add_commands)
    app.connect("source-read", add_navigation)
