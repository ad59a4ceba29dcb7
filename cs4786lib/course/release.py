"""Making the students' version of an assignment from its master."""

import contextlib
import hashlib
import json
import logging
from pathlib import Path

from cs4786lib.course import leaks, structure
from cs4786lib.course.layout import Course
from cs4786lib.grading import files, notebooks
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.errors import CourseError

# nbgrader's steps that need a gradebook, a header file or a kernel.
UNUSED = ("SaveCells", "IncludeHeaderFooter", "InstantiateTests")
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


def _receipt(course: Course, name: str, content: bytes) -> tuple[Path, bytes]:
    """Where it is recorded that the master passed, with `content` as its release, and that record.

    It is a hash of both, kept among the masters because a short answer could be guessed from it.
    """
    master = notebooks.read(course.masters[name])
    cells = [(cell.kind, cell.id, cell.source, cell.nbgrader, cell.tags) for cell in master.cells]
    digest = hashlib.sha256(json.dumps(cells, sort_keys=True).encode() + content).hexdigest()
    return course.root / "solutions" / ".released" / name, f"{digest}\n".encode()


def _as_released(course: Course, name: str) -> bytes | None:
    """The released notebook, if neither it nor its master has changed since `release`."""
    with contextlib.suppress(OSError):
        path, record = _receipt(course, name, content := course.release_path(name).read_bytes())
        if path.read_bytes() == record:
            _refuse(course.masters[name], list(leaks.beside(course.masters[name])))
            return content
    return None


def current(course: Course, name: str) -> bytes:
    """What `generate` gives. It takes seconds to import, so a released file that fits is used."""
    return _as_released(course, name) or generate(course.masters[name])


def _tested(path: Path) -> bytes:
    """The release of the master at `path`, if that passes every test and the release none."""
    from cs4786lib.grading.scoring import score

    master = notebooks.read(path)
    _refuse(path, list(structure.problems(master)))
    content = generate(path)
    _refuse(path, [*structure.missing_pictures(master), *structure.wrong_headings(master)])
    _refuse(path, list(leaks.through_files(master, notebooks.parse(content, path))))
    assignment = Assignment.of(master)
    cells = {cell.grade_id: structure.where(master, cell) for cell in master.cells}
    problems = [
        f"{cells[verdict.grade_id]}: the master fails its own test. {verdict.hint} {verdict.detail}"
        for task in score(master, assignment).tasks
        for verdict in task.verdicts
        if not verdict.passed
    ]
    problems += [
        f"{cells[task.name]}: the unanswered notebook already earns points for it"
        for task in score(notebooks.parse(content, path), assignment).tasks
        if task.score
    ]
    _refuse(path, problems)
    return content


def checked(course: Course, name: str) -> bytes:
    """What `release` would write, or the refusal that it would give."""
    return _as_released(course, name) or _tested(course.masters[name])


def is_current(course: Course, name: str) -> bool:
    """Whether the released notebook is exactly what its master would give."""
    target = course.release_path(name)
    content = generate(course.masters[name])
    return target.is_file() and target.read_bytes() == content


def release(course: Course, name: str) -> bool:
    """Bring one released notebook up to date, and return whether it changed."""
    master, target = course.masters[name], course.release_path(name)
    if not files.is_replaceable(target):
        _refuse(master, [f"someone has worked in {target}; move or delete that file first"])
    content = _tested(master)
    changed = not (target.is_file() and target.read_bytes() == content)
    files.write(target, content)
    files.write(*_receipt(course, name, content))
    return changed
