"""Making the students' version of an assignment from its master."""

import json
import logging
import re
from pathlib import Path
from typing import Any

from cs4786lib.course import leaks
from cs4786lib.course.layout import Course
from cs4786lib.grading import files, notebooks
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.errors import CourseError

# nbgrader's steps that need a gradebook, a header file or a kernel.
UNUSED = ("SaveCells", "IncludeHeaderFooter", "InstantiateTests")
SECRET = re.compile(r"^.*BEGIN (SOLUTION|HIDDEN TESTS)(?s:.*?)END \1.*$", re.MULTILINE)
STUB = re.compile(r"^ *(# YOUR CODE HERE\n *raise NotImplementedError\(\)|YOUR ANSWER HERE)$", re.M)
QUIET = logging.Logger("nbgrader", logging.CRITICAL)  # its errors reach the user as exceptions


def _refuse(master: Path, problems: list[str]) -> None:
    if problems:
        raise CourseError("\n  ".join([f"{master.stem} was not released:", *problems]))


def generate(path: Path) -> bytes:
    """Return the released notebook for the master at `path`, or refuse if it would leak."""
    import nbformat
    from nbgrader.converters import GenerateAssignment

    def written() -> bytes:
        return f"{nbformat.writes(notebook)}\n".encode()

    master = notebooks.read(path)
    _refuse(path, list(leaks.in_master(master)))
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        for step in GenerateAssignment.preprocessors.default():
            if step.__name__ not in UNUSED:
                notebook, _ = step(log=QUIET).preprocess(notebook, {})
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        _refuse(path, [str(error).splitlines()[0]])
    # Saved widget state can hold the master's results, and the rest differs between machines.
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
    }
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    release = notebooks.parse(written(), path)
    _refuse(path, list(leaks.in_release(master, release)))
    notebook.metadata["cs4786_fingerprint"] = files.fingerprint(release)
    return written()


def _public(content: bytes, private: re.Pattern) -> list[Any]:
    """What a master and its release have in common, once their `private` lines are dropped."""
    cells = []
    for cell in json.loads(content)["cells"]:
        metadata, source = cell["metadata"], private.sub("\0", "".join(cell["source"]))
        marks = metadata.get("nbgrader", {}) | {"checksum": None, "cell_type": None}
        metadata |= {"nbgrader": marks, "deletable": None, "editable": None, "execution": None}
        lines = [line for line in source.split("\n") if line != "\0"]
        cells.append((cell["cell_type"], cell.get("id"), cell.get("attachments"), metadata, lines))
    return cells


def current(course: Course, name: str) -> bytes:
    """What `generate` gives. It takes seconds to import, so a released file that fits is used."""
    path, target = course.masters[name], course.release_path(name)
    master = notebooks.read(path)
    if target.is_file() and files.is_replaceable(target):
        content = target.read_bytes()
        if _public(path.read_bytes(), SECRET) == _public(content, STUB):
            release = notebooks.parse(content, target)
            _refuse(path, [*leaks.in_master(master), *leaks.in_release(master, release)])
            return content
    return generate(path)


def verify(path: Path, content: bytes) -> None:
    """Refuse unless the master at `path` passes every test, and its release passes none."""
    from cs4786lib.grading.scoring import score

    master = notebooks.read(path)
    assignment = Assignment.of(master)
    problems = [
        f"the master fails its own test {verdict.grade_id}: {verdict.hint}"
        for task in score(master, assignment).tasks
        for verdict in task.verdicts
        if not verdict.passed
    ]
    problems += [
        f"the unanswered notebook already earns points for {task.name}"
        for task in score(notebooks.parse(content, path), assignment).tasks
        if task.score
    ]
    _refuse(path, problems)


def is_current(course: Course, name: str) -> bool:
    """Whether the released notebook is exactly what its master would give."""
    target = course.release_path(name)
    content = generate(course.masters[name])
    return target.is_file() and target.read_bytes() == content


def release(course: Course, name: str) -> bool:
    """Bring one released notebook up to date, and return whether it changed."""
    master, target = course.masters[name], course.release_path(name)
    content = generate(master)
    if not files.is_replaceable(target):
        _refuse(master, [f"someone has worked in {target}; move or delete that file first"])
    verify(master, content)
    if target.is_file() and target.read_bytes() == content:
        return False
    files.write(target, content)
    return True
