import ast
import re
from graphlib import CycleError, TopologicalSorter

import pytest

from earmark._support.resources import PACKAGE, PROJECT


def name_of(file):
    return ".".join(file.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")


MODULES = {
    name_of(file): file for file in PACKAGE.rglob("*.py") if file.parent != PACKAGE or file.stem[0] != "_"
}


def imports(node):
    """Those within functions too, and those that only a type checker reads."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "imports are absolute"
        for name in (f"{node.module}.{alias.name}" for alias in node.names):
            yield name if name.removeprefix("earmark.") in MODULES else node.module
    else:
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


EDGES = {
    (importer, imported.removeprefix("earmark."))
    for importer, file in MODULES.items()
    for imported in imports(ast.parse(file.read_bytes()))
    if imported.startswith("earmark.")
}


def test_imports_point_only_up_the_documented_list():
    table = (PROJECT / "docs/architecture.md").read_text("utf-8").partition("## The study")[0]
    order = re.findall(r"`(\w+)/?`", " ".join(re.findall(r"^\| (`[^|]*)", table, re.MULTILINE)))
    for edge in EDGES:
        importer, imported = (order.index(name.split(".")[0]) for name in edge)
        assert imported <= importer, edge


@pytest.mark.parametrize("depth", [1, 2, 3, None])
def test_no_packages_or_modules_import_each_other_in_a_circle(depth):
    graph = TopologicalSorter()
    for edge in EDGES:
        importer, imported = (".".join(name.split(".")[:depth]) for name in edge)
        if importer != imported:
            graph.add(importer, imported)
    try:
        graph.prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_links_between_the_pages_lead_somewhere():
    for page in [PROJECT / "README.md", *(PROJECT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
