import re

from earmark._support.resources import PACKAGE, PROJECT


def test_imports_point_only_up_the_documented_list():
    table = (PROJECT / "docs/architecture.md").read_text("utf-8").partition("## The study")[0]
    order = re.findall(r"`(\w+)/?`", " ".join(re.findall(r"^\| (`[^|]*)", table, re.MULTILINE)))
    for file in PACKAGE.rglob("[!_]*.py"):
        importer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        run_time = re.sub(r"if TYPE_CHECKING:\n(    .*\n)+", "", file.read_text("utf-8"))
        for imported in re.findall(r"^\s*from earmark\.(\w+)", run_time, re.MULTILINE):
            assert order.index(imported) <= order.index(importer), f"{file} imports {imported}"


def test_links_between_the_pages_lead_somewhere():
    for page in [PROJECT / "README.md", *(PROJECT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
