"""A class's feedback as one zip, with the names by which Canvas and Moodle hand each page back."""

import io
import zipfile
from collections.abc import Mapping

from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.classroom import feedback
from cs4786lib.grading.classroom.gradebook import Gradebook
from cs4786lib.grading.classroom.work import Work
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms.names import safe_name


def _zipped(contents: Mapping[str, bytes]) -> bytes:
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def make(
    work: Work, book: Gradebook, release: Assignment, participants: Mapping[str, list[str]] | None
) -> tuple[bytes, list[str]]:
    """Return the zip, and notes. `participants` has each student's ids in Moodle's worksheet."""
    name, results = release.name, list(book.results(release.name))
    systems = {result.lms_id.partition(":")[0] for result in results}
    if "moodle" in systems and participants is None:
        raise CourseError("Give --moodle WORKSHEET too: only that says whom a folder stands for.")
    feedback.write_all(work, book, release)
    contents: dict[str, bytes] = {}
    notes = []
    for result in results:
        student, path = result.student, work.feedback(result.student, name)
        attachment, page = work.receipt(student, name).attachment, path.read_bytes()
        if result.score is None:
            notes.append(f"{name}, {student}: no feedback while attention is needed.")
            continue
        if participants is not None:
            person = safe_name(student).replace("_", " ")
            ids = participants.get(student, ())
            theirs = {f"{person}_{n}_assignsubmission_file_{name}_feedback.html": page for n in ids}
        elif not systems & {"canvas", "anonymous"}:
            theirs = {f"{student}.html": page}
        # Canvas shows a file under the name of the upload that it answers, so it must open as one.
        elif attachment.lower().endswith(".ipynb"):
            theirs = {attachment: feedback.as_notebook(work, result, release)}
        elif attachment.lower().endswith(".zip"):
            theirs = {attachment: _zipped({"feedback.html": page})}
        else:
            theirs = {}
        if not theirs:
            notes.append(f"{name}, {student}: the LMS has no place for feedback. Send {path}")
        contents |= theirs
    return _zipped(contents), [*notes, f"{name}: {len(contents)} feedback files are in the zip."]
