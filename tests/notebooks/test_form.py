"""What every committed notebook must be like, short of running it."""

import base64
import re

import nbformat

from benchmarks.topics import is_topic
from cs4786lib.course import folding, stamp
from tests.notebooks import measures
from tests.paths import COURSE

MAX_LECTURE_CELL_LINES = 25


def check_form(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.startswith("# ")
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for target in re.findall(r"\]\((?!https?:|#)([^)\s]+\.ipynb)[)#]", cell.source):
                assert (path.parent / target).is_file(), f"{path.name} links to {target}"
            assert cell.source.count("<details>") == cell.source.count("</details>")
            assert len(re.findall(r"(?<!\\)\$", cell.source)) % 2 == 0, cell.source
    return notebook


def code_of(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_lecture(lecture):
    for cell in code_of(check_form(lecture)):
        assert len(cell.source.splitlines()) <= MAX_LECTURE_CELL_LINES, cell.source


def test_a_lectures_figures_are_up_to_date(lecture):
    assert stamp.is_current(lecture), "Run: cs4786 render"


def test_the_figures_are_small_in_all():
    cells = [cell for path in COURSE.lectures for cell in code_of(nbformat.read(path, 4))]
    pictures = [out.get("data", {}).get("image/png", "") for cell in cells for out in cell.outputs]
    assert 0 < sum(len(base64.b64decode(picture)) for picture in pictures) < 10_000_000


def test_a_lectures_assertions_are_folded_away(lecture):
    for cell in code_of(nbformat.read(lecture, as_version=4)):
        asserts = bool(re.search(r"^\s*assert ", cell.source, re.MULTILINE))
        assert asserts == ("claims" in cell.metadata.get("tags", ())), cell.source
        assert asserts == folding.description(cell.source).startswith("Checks"), cell.source


def test_code_that_draws_is_folded_under_a_line_that_says_what_it_shows(lecture):
    for cell in code_of(nbformat.read(lecture, as_version=4)):
        if measures.DRAWS.search(cell.source):
            assert folding.description(cell.source), cell.source


def test_a_lecture_fits_a_class_and_has_its_parts(lecture):
    notebook = nbformat.read(lecture, as_version=4)
    if not is_topic(lecture):
        return
    assert measures.minutes(notebook) <= 75, 'mark a section "(reading)"'
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert "**You will be able to**" in prose.split("\n## ")[0]
    practice = prose.partition("\n## In practice\n")[2].split("\n## ")[0]
    assert all(part in practice for part in ("```python", "<!-- check", "**The trap", "**Today**"))
    assert "**Further reading.**" in prose

    tags = [cell.metadata.get("tags", []) for cell in notebook.cells]
    places = [i for i, each in enumerate(tags) if "algorithm" in each]
    assert places, "show the algorithm as code"
    for i in places:
        source = notebook.cells[i].source
        assert len(source.splitlines()) <= 12 and re.search(r"#.*\(\d+\w?\)", source), source
        assert "claims" in tags[i + 1], "check it against the library"


def test_assignment(master):
    notebook = check_form(master)
    code = code_of(notebook)
    assert not any(cell.outputs or cell.execution_count for cell in code), "clear the outputs"
    assert all("nbgrader" in cell.metadata for cell in code)
    assert "score_button()" in code[-1].source
    assert "Binder" in notebook.cells[0].source + notebook.cells[1].source
    assert COURSE.release_path(master.stem).is_file()
