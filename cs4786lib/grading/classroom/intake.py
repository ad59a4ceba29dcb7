"""Taking in a download, a folder or a file, under the names by which we know the students."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cs4786lib.grading.classroom.job import Job
from cs4786lib.grading.classroom.newest import Fate, Standing
from cs4786lib.grading.classroom.work import HandedIn, Work, read
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms import archive, downloads
from cs4786lib.grading.lms.downloads import Entries
from cs4786lib.grading.lms.names import Owner, Upload, safe_name


def _handed_in(upload: Upload, entries: Entries) -> HandedIn:
    theirs: dict[str, archive.Entry] = {}
    taken = set()
    for path, name in upload.files.items():
        name = safe_name(name)
        stem, copy = name, 1
        while name.lower() in taken:
            name, copy = f"{'another' if copy == 1 else copy} {stem}", copy + 1
        theirs[name] = entries[path]
        taken.add(name.lower())
    return HandedIn(upload.owner, *read(theirs))


def find_student(work: Work, assignment: str, word: str) -> str | None:
    """The student of `assignment` whom `word` means: by folder, or by the LMS's id or name."""
    students = work.students(assignment)
    if word in students:
        return word
    found = []
    for student in students:
        receipt = work.receipt(student, assignment)
        name, _, number = student.rpartition("_") if receipt.lms_id else ("", "", "")
        if word.casefold() in {w.casefold() for w in (student, name, number, *receipt.logins) if w}:
            found.append(student)
    if len(found) > 1:
        raise CourseError(f"{word} could be {' or '.join(found)}. Say which.")
    return found[0] if found else None


def _named(work: Work, assignment: str, word: str) -> Owner:
    """Whom ``--student`` means. A Canvas id holds for the whole course, unlike Moodle's."""
    if student := find_student(work, assignment, word):
        return Owner(student, work.receipt(student, assignment).lms_id)
    for other in sorted({path.stem for path in work.root.glob("receipts/*/*.json")}):
        student = find_student(work, other, word)
        if student and (lms_id := work.receipt(student, other).lms_id).startswith("canvas:"):
            return Owner(student, lms_id)
    return Owner(safe_name(word))


def _known(work: Work, assignment: str, uploads: list[Upload]) -> None:
    """Give each upload's owner the name under which the work folder has them."""
    students = work.students(assignment)
    by_id = {work.receipt(student, assignment).lms_id: student for student in students}
    spellings = {student.casefold(): student for student in work.students()}
    for upload in uploads:
        # A name may change between two downloads, but the LMS's id does not.
        student = by_id.get(upload.owner.lms_id or "none", upload.owner.student)
        upload.owner = replace(upload.owner, student=student)
        other = spellings.setdefault(student.casefold(), student)
        if other != student and student not in students:
            raise CourseError(
                f"{student} and {other} differ only in capitals. If they are one student, spell "
                "them alike; if they are two, rename one. Nothing was graded."
            )


def _uploads(
    work: Work, name: str, source: Path, entries: Entries, student: str | None
) -> tuple[list[Upload], list[str]]:
    if student:
        return [Upload(_named(work, name, student), {path: path.name for path in entries})], []
    uploads, strays = downloads.attribute(entries, name)
    own = (work.root.resolve() / step for step in ("submitted", "replaced", "autograded"))
    if any(map(source.resolve().is_relative_to, own)):
        raise CourseError(f"{source} is in the work folder. Leave it out, or add --student NAME.")
    notebooks = any(re.search(r"\.(ipynb|zip)", path.name.lower()) for path in entries)
    if not (notebooks or any(upload.order or upload.owner.lms_id for upload in uploads)):
        raise CourseError(f"{source} holds no notebook, and is no download from an LMS.")
    if not uploads:
        raise CourseError(f"{source} does not say whose work it is. Add --student NAME.")
    _known(work, name, uploads)
    if archive.is_one_file(source) and not (owner := uploads[0].owner).lms_id:
        # Two students may well give a file one name.
        seen = work.receipt(owner.student, name).seen
        if owner.student in work.students(name) and _handed_in(uploads[0], entries).key not in seen:
            raise CourseError(
                f"{owner.student} has already handed in. To replace that work, add "
                f'--student "{owner.student}". If this is another student\'s, give that name.'
            )
    cure = "Grade it alone, with --student."
    return uploads, [f"Not graded, since it names no student: {path}. {cure}" for path in strays]


class Download:
    """Uploads that have been looked at. Nothing is stored until `receive` is called.

    With `student`, all of it is that student's work, and it counts. `unseen` has each student's
    last upload that the work folder has not had before.
    """

    def __init__(
        self, work: Work, task: Job, source: Path, entries: Entries, student: str | None
    ) -> None:
        self._work, self._task, self._entries, self._imposed = work, task, entries, bool(student)
        self._uploads, self._strays = _uploads(work, task.name, source, entries, student)
        self._findings = []
        self.unseen: dict[str, Upload] = {}
        for upload in self._uploads:
            new, name = self.files(upload), upload.owner.student
            self._findings.append(task.choose(new).finding)
            if new.key not in Standing(work, task, name).receipt.seen:
                self.unseen[name] = upload
        foreign = [found.problem for found in self._findings if found.foreign]
        if len(foreign) > sum(found.readable for found in self._findings):
            raise CourseError(
                f"{source} was refused, and nothing was changed: the notebooks of {len(foreign)} "
                f"of its {len(self._uploads)} submissions are not {task.name}. "
                f"For one, {foreign[0]}"
            )

    def files(self, upload: Upload) -> HandedIn:
        return _handed_in(upload, self._entries)

    def receive(self) -> Iterator[str]:
        """Take it in, and yield what the instructor should be told."""
        yield from self._strays
        fates: dict[str, set[Fate]] = defaultdict(set)
        for upload, found in zip(self._uploads, self._findings, strict=True):
            new, name = self.files(upload), upload.owner.student
            standing = Standing(self._work, self._task, name)
            if self._imposed:
                standing.impose(new, found)
                if not standing.present:
                    yield f"{name} had handed in nothing before, and is added to {self._task.name}."
                continue
            fates[name].add(fate := standing.offer(upload, new, found))
            if fate is Fate.SET_ASIDE:
                yield f"{name}: {standing.receipt.aside}"
        if names := [name for name in fates if fates[name] == {Fate.OLDER}]:
            yield (
                f"Kept the newer work of {', '.join(names)}. To go back to a file of this "
                "download, grade it alone, with --student."
            )


@contextlib.contextmanager
def opened(
    work: Work, task: Job, source: Path | None, student: str | None
) -> Iterator[Download | None]:
    """The zip, folder or file `source`, unless it is what the work folder already has."""
    if not source or source.resolve() == (work.root / "submitted").resolve():
        yield None
    elif work.root.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the work folder. Put the submissions in their own.")
    else:
        with archive.opened(source) as entries:
            yield Download(work, task, source, entries, student)
