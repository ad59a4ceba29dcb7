"""The notebooks and files that go out to a class, as a handout or as a site."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from cs4786lib.course import leaks, release, stamp, structure
from cs4786lib.course.layout import PUBLIC, Course
from cs4786lib.course.publishing import contents, launching, needs
from cs4786lib.course.publishing.plan import FILE, WELCOME, Plan
from cs4786lib.course.updates.base import WHOLE_LINK
from cs4786lib.grading import notebooks
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.notebooks import SUPPLIED_TAG


@dataclass(frozen=True)
class Edition:
    """Each notebook and public file by its path in the course, and lines for the instructor."""

    notebooks: dict[str, bytes]
    files: dict[str, bytes]
    notes: list[str]


def path_of(course: Course, name: str) -> str:
    is_lecture = any(path.stem == name for path in course.lectures)
    return f"lectures/{name}.ipynb" if is_lecture else f"assignments/{name}/{name}.ipynb"


def _through_the_gate(course: Course, names: Collection[str]) -> dict[str, bytes]:
    """Each notebook as ``release`` would leave it, or else the error that it would give."""
    found = {
        name: release.checked(course, name)
        if name in course.masters
        else (course.root / path_of(course, name)).read_bytes()
        for name in names
    }
    if stale := [
        path for path in course.lectures if path.stem in names and not stamp.is_current(path)
    ]:
        from cs4786lib.course import render  # slow to import, and seldom needed

        runs = render.on_all_cores(render.rendered, stale)
        found |= {path.stem: content for path, content in zip(stale, runs, strict=True)}
    return found


def _for_class(content: bytes, plan: Plan, out: set[str], table: str) -> bytes:
    """With links to absent notebooks as plain text, the class's `table`, and a cell for Colab."""

    def if_present(link: re.Match[str]) -> str:
        return link[0] if PurePosixPath(unquote(link[2])).stem in out else link[1]

    notebook: dict[str, Any] = json.loads(content)
    cells = notebook["cells"]
    for cell in (cell for cell in cells if cell["cell_type"] == "markdown"):
        text = "".join(cell["source"])
        if table and text.startswith(contents.HEADING):
            text = table
        elif table and plan.title != Plan.title:
            text = text.replace(f"# Welcome to {Plan.title}", f"# {contents.as_text(plan.title)}")
        cell["source"] = WHOLE_LINK.sub(if_present, text).splitlines(True)
    if plan.repository and any(cell["cell_type"] == "code" for cell in cells):
        metadata = {"cellView": "form", "jupyter": {"source_hidden": True}, "tags": [SUPPLIED_TAG]}
        setup = {"cell_type": "code", "execution_count": None, "id": "colab", "metadata": metadata}
        cells.insert(
            1, setup | {"outputs": [], "source": launching.colab_cell(plan).splitlines(True)}
        )
        if stamp.KEY in notebook["metadata"]:
            notebook["metadata"][stamp.KEY] = stamp.of(cells)
    return f"{json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False)}\n".encode()


def _public_files(course: Course, out: set[str]) -> dict[str, bytes]:
    """All but those that are named only by notebooks which have not gone out."""
    paths = course.public_files
    sources = {
        p.stem: notebooks.read(p) for p in (*course.lectures, *course.masters.values()) if paths
    }
    texts = {name: unquote("".join(c.source for c in each.cells)) for name, each in sources.items()}
    users = {path: {name for name, text in texts.items() if path.name in text} for path in paths}
    going = (path for path in paths if users[path] & out or not users[path])
    return {path.relative_to(course.root).as_posix(): path.read_bytes() for path in going}


def _refuse_mistakes(course: Course, made: Edition) -> None:
    for name, content in (made.notebooks | made.files).items():
        if leaks.is_master(content):
            raise CourseError(f"{name} holds a solution or a hidden test. Move it to solutions/.")
        if name.startswith("lectures/"):
            for problem in structure.missing_pictures(notebooks.read(course.root / name)):
                raise CourseError(f"{name}, {problem}.")


def _left_out(course: Course, plan: Plan) -> list[str]:
    names = [*(path.stem for path in course.lectures), *course.masters]
    unlisted = [name for name in names if name not in (*plan.schedule, WELCOME)]
    strays = [
        f"lectures/{path.name} does not go out. If students need it, move it to {PUBLIC}/."
        for path in sorted((course.root / "lectures").glob("[!._]*"))
        if path.suffix != ".ipynb"
    ]
    some = unlisted if len(unlisted) < 9 else [f"{len(unlisted)} notebooks, such as {unlisted[-1]}"]
    return [f"Left out, since {FILE} does not list them: {', '.join(some)}."] * bool(some) + strays


def of(course: Course, plan: Plan, names: Collection[str]) -> Edition:
    """The edition that holds the notebooks `names`, and the welcome page."""
    out = {WELCOME, *names}
    found = _through_the_gate(course, sorted(out))
    sources = {path.stem: path for path in course.lectures} | course.masters
    listed = {
        name: (path_of(course, name), notebooks.read(sources[name])) for name in plan.schedule
    }
    welcome = notebooks.parse(found[WELCOME], Path(WELCOME))
    table = contents.table(plan, listed, out, "\n".join(cell.source for cell in welcome.cells))
    made = Edition(
        {
            path_of(course, name): _for_class(content, plan, out, table * (name == WELCOME))
            for name, content in found.items()
        },
        _public_files(course, out),
        [*_left_out(course, plan), *needs.unmet(course, plan)],
    )
    _refuse_mistakes(course, made)
    return made


def as_it_is(course: Course) -> Edition:
    """What a handout, or an installed course, already holds."""
    found = [
        {path.relative_to(course.root).as_posix(): path.read_bytes() for path in paths}
        for paths in ([*course.lectures, *course.released.values()], course.public_files)
    ]
    return Edition(found[0], found[1], [])
