"""The glossary is true of the lectures."""

import re
from urllib.parse import unquote

import nbformat

from benchmarks.topics import is_topic
from tests.notebooks import measures
from tests.paths import COURSE, ROOT

GLOSSARY = nbformat.read(ROOT / "lectures" / "99_glossary.ipynb", 4)
LINES = [line for cell in GLOSSARY.cells for line in cell.source.splitlines()]
ROW = re.compile(r"\| \*\*(.+)\*\* \| [^|]+ \| \[.+\]\((\w+\.ipynb)#(\S+)\) \|")
ROWS = [found.groups() for found in map(ROW.fullmatch, LINES) if found]


def test_each_row_is_whole_and_each_term_stands_once():
    assert len(ROWS) == sum(line.startswith("| **") for line in LINES)
    assert len({term.casefold() for term, _, _ in ROWS}) == len(ROWS)
    assert {name for _, name, _ in ROWS} <= {path.name for path in COURSE.lectures}


def test_each_term_is_marked_in_the_section_that_it_links_to(lecture):
    sections = measures.sections(nbformat.read(lecture, 4))
    anchors = {heading.replace(" ", "-"): prose for heading, prose in sections.items()}
    taught = [(term, unquote(anchor)) for term, name, anchor in ROWS if name == lecture.name]
    assert len(taught) >= 5 or not is_topic(lecture)
    for term, anchor in taught:
        assert measures.marks(term.split(" (")[0], anchors[anchor]), term
