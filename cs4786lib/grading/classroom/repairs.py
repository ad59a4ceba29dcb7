"""Choosing the notebook among a student's files, and noting what was amiss with it."""

import functools
import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cs4786lib.grading import notebooks
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.classroom.work import HandedIn, read
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms import archive
from cs4786lib.grading.notebooks import Notebook, NotebookError

FEEDBACK = "cs4786_feedback"
"""Is in the metadata of feedback that has the form of a notebook."""


@dataclass(frozen=True)
class Finding:
    """What a student's files hold. All the words are for the student.

    `problem` says why there is no one piece of work to grade. The files may then be `foreign`
    notebooks, or `rivals` that hold different work; or one is `readable`, but blank.
    """

    problem: str = ""
    readable: bool = False
    foreign: bool = False
    rivals: bool = False

    @property
    def holds_work(self) -> bool:
        return self.rivals or not self.problem


@dataclass(frozen=True)
class Choice:
    """The `notebook` to grade, if there is one, with its file's `content`."""

    finding: Finding
    notebook: Notebook | None = None
    content: bytes = b""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def _work_in(notebook: Notebook, release: Assignment) -> frozenset[str]:
    """The code and answers that the student wrote; nothing, unless one of them is an answer."""
    ours = {"", *(cell.source.strip() for cell in release.notebook.cells)}
    answers = [*(task.answer for task in release.tasks), *release.written]
    functions = {name for task in release.tasks for name in task.functions}
    own = [c for c in notebook.cells if c.source.strip() not in ours and not c.is_as_released]
    answered = [
        cell
        for cell in own
        if any(map(cell.stands_for, answers)) or functions & set(re.findall(r"\w+", cell.source))
        if cell.kind == "code" or any(map(cell.stands_for, answers))
    ]
    code = (cell for cell in own if cell.kind == "code" and answered)
    return frozenset(cell.source.strip() for cell in (*answered, *code))


def _unzipped(handed_in: HandedIn) -> tuple[dict[str, bytes], list[str]]:
    """The student's files, with the notebooks inside each zip in place of that zip."""
    entries: dict[str, archive.Entry] = {}
    refused = list(handed_in.refused)
    for name, content in handed_in.contents.items():
        inner = {}
        if name.lower().endswith(".zip"):
            try:
                inner = archive.in_zip(zipfile.ZipFile(io.BytesIO(content)))
            except (zipfile.BadZipFile, CourseError, ValueError, NotImplementedError):
                refused.append(f"{name} cannot be unzipped.")
                continue
        found = {f"{name}/{p}": entry for p, entry in inner.items() if ".ipynb" in p.name.lower()}
        entries |= found or {name: archive.Entry(len(content), content.__bytes__)}
    try:
        contents, unread = read(entries)
    except CourseError as error:
        return {}, [*refused, str(error).removesuffix(" Download it again.")]
    return contents, refused + unread


def _likeness(notebook: Notebook, master: Assignment) -> float:
    """Among variants of one assignment, the title and the file's name say more than the prose."""
    title = master.notebook.cells[0].source.partition("\n")[0]
    titled = any(cell.source.partition("\n")[0] == title for cell in notebook.cells)
    return master.resemblance(notebook) + titled + (master.name in notebook.path.name) / 4


def choose(handed_in: HandedIn, release: Assignment, variants: Sequence[Assignment]) -> Choice:
    """`variants` has this assignment's master, and then any that it could be mistaken for."""
    contents, problems = _unzipped(handed_in)
    damaged = [problem for problem in problems if re.search(r"\.ipynb|\.zip", problem.lower())]
    found: dict[str, Notebook] = {}
    foreign = []
    for name, content in contents.items():
        try:
            notebook = notebooks.parse(content, Path(name))
        except NotebookError as error:
            problems.append(str(error))
            damaged += [str(error)] if ".ipynb" in name.lower() else []
            continue
        likest = max(variants, key=functools.partial(_likeness, notebook), default=release)
        if FEEDBACK in notebook.metadata:
            foreign.append(f"{name} is the feedback on a notebook, not the notebook itself.")
        elif release.resemblance(notebook) < 0.5:
            foreign.append(f"{name} is not {release.name}: is it another assignment?")
        elif likest.name != release.name:
            foreign.append(f"{name} is not {release.name}: it is more like {likest.name}.")
        else:
            found[name] = notebook

    worked = {_work_in(notebook, release): name for name, notebook in found.items()}
    worked.pop(frozenset(), None)
    if len(worked) > 1:
        names = list(worked.values())
        choices = " and ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)
        return Choice(Finding(f"{choices} hold different work.", readable=True, rivals=True))
    # An untouched notebook beside an unreadable file: the work is probably in the other one.
    if not found or ((problems or foreign) and not worked):
        problem = " ".join((damaged or foreign or problems)[:3]) or "No file was handed in."
        return Choice(Finding(problem, bool(found), bool(foreign and not found)))

    name = next(iter(worked.values() or found))
    usual = re.fullmatch(rf"{re.escape(release.name)}(-\d+)?\.ipynb", name) and len(found) == 1
    return Choice(
        Finding("" if worked else f"{name} has no answers in it.", readable=True),
        found[name],
        contents[name],
        [] if usual and not damaged else [f"Graded the file {name}."],
        [f"Another file, which may hold later work, was passed over: {d}" for d in damaged[:3]],
    )


def amiss(notebook: Notebook, release: Assignment) -> list[str]:
    """What had to be mended, in words for the instructor."""
    notes, code = [], notebook.code
    answers = [task.answer for task in release.tasks]
    if not any(cell.grade_id for cell in notebook.cells):
        notes.append("The cells had lost their metadata.")
    places, restored = [], []
    for original in (c for c in release.notebook.code if c.grade_id and c not in answers):
        same = [i for i, cell in enumerate(code) if cell.source.strip() == original.source.strip()]
        copies = [i for i, cell in enumerate(code) if cell.stands_for(original)]
        if len(copies) > 1 or not (same or (copies and code[copies[0]].is_as_released)):
            restored.append(original.grade_id)
        elif len(copies or same) == 1:
            places += copies or same
    if restored:
        notes.append(
            f"Took from the master, as missing, changed or repeated: {', '.join(restored)}."
        )
    if places != sorted(places):
        notes.append("Cells had been moved.")
    return notes
