"""The work folder: submissions, graded notebooks, feedback and gradebook, in nbgrader's layout."""

import contextlib
import hashlib
import json
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from cs4786lib.grading import files
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms import archive
from cs4786lib.grading.lms.names import Owner

TIMESTAMP, SECRET = "timestamp.txt", "submission_secret.txt"  # from nbgrader's exchange
MAX_FILES, MAX_BYTES = 200, 500_000_000


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@dataclass(frozen=True)
class HandedIn:
    """One student's files by name, and a reason for each that was not read.

    `aside` says why a later upload does not count, if there is one.
    """

    owner: Owner
    contents: dict[str, bytes]
    refused: list[str]
    timestamp: str = ""
    name: str = ""
    aside: str = ""

    @property
    def digest(self) -> str:
        """Gradebooks hold this, so its recipe must not change."""
        described = repr((self.owner, list(self.contents), self.refused, self.timestamp))
        return digest((described + self.aside).encode(), *self.contents.values())

    @property
    def key(self) -> str:
        """The same for the same bytes, whatever they are called."""
        return digest(repr(self.refused).encode(), *sorted(self.contents.values()))


@dataclass
class Receipt:
    """What came with a student's files. `name` to `attachment` are an `Upload`'s.

    `digest` and `key` are the files' as they were received, before any repair, and `seen` names
    every upload so far. `aside` is as in `HandedIn`, and `aside_order` is that upload's order.
    """

    lms_id: str = ""
    late: bool = False
    refused: list[str] = field(default_factory=list)
    digest: str = ""
    key: str = ""
    name: str = ""
    logins: list[str] = field(default_factory=list)
    order: float | None = None
    attachment: str = ""
    by_hand: bool = False
    seen: list[str] = field(default_factory=list)
    aside: str = ""
    aside_order: float | None = None


def read(entries: Mapping[str, archive.Entry]) -> tuple[dict[str, bytes], list[str]]:
    """The contents of a student's files, notebooks first, and why any was not read."""
    contents: dict[str, bytes] = {}
    refused, room = [], MAX_BYTES
    for name in sorted(entries, key=lambda name: (".ipynb" not in name.lower(), name)):
        if entries[name].refusal:
            refused.append(f"{name} {entries[name].refusal}.")
        elif len(contents) == MAX_FILES or (room := room - entries[name].size) < 0:
            limit = f"{MAX_FILES} files or {MAX_BYTES // 10**6} MB"
            return contents, [*refused, f"{name} and any later files are past the first {limit}."]
        else:
            contents[name] = entries[name].read()
    return contents, refused


def read_folder(folder: Path) -> tuple[dict[str, bytes], list[str]]:
    return read({str(path): entry for path, entry in archive.in_folder(folder).items()})


@dataclass(frozen=True)
class Work:
    root: Path

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    def submitted(self, student: str, assignment: str) -> Path:
        return self.root / "submitted" / student / assignment

    def replaced(self, student: str, assignment: str) -> Path:
        """Holds a numbered folder for each upload that does not count."""
        return self.root / "replaced" / student / assignment

    def graded(self, student: str, assignment: str) -> Path:
        return self.root / "autograded" / student / assignment / f"{assignment}.ipynb"

    def feedback(self, student: str, assignment: str) -> Path:
        return self.root / "feedback" / student / assignment / f"{assignment}.html"

    def students(self, assignment: str = "*") -> list[str]:
        folders = (self.root / "submitted").glob(f"*/{assignment}")
        return sorted({folder.parent.name for folder in folders if folder.is_dir()})

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock even if its holder is killed."""
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.root / ".lock").acquire(timeout=0.5)
        except Timeout:
            raise CourseError(
                f"Grading is already under way in {self.root}. Wait for it."
            ) from None
        with held:
            self._finish_storing()
            yield

    def _receipt_path(self, student: str, assignment: str) -> Path:
        """Apart from the submission's folder, which under nbgrader's exchange a student fills."""
        return self.root / "receipts" / student / f"{assignment}.json"

    def receipt(self, student: str, assignment: str) -> Receipt:
        path = self._receipt_path(student, assignment)
        try:
            return Receipt(**json.loads(path.read_bytes())) if path.exists() else Receipt()
        except (ValueError, TypeError):
            raise CourseError(f"{path} is damaged. Delete it, and grade the download.") from None

    def handed_in(self, student: str, assignment: str) -> HandedIn:
        receipt = self.receipt(student, assignment)
        contents, refused = read_folder(self.submitted(student, assignment))
        contents.pop(SECRET, None)
        timestamp = contents.pop(TIMESTAMP, b"").decode(errors="replace").strip()
        owner, refused = Owner(student, receipt.lms_id, receipt.late), refused + receipt.refused
        return HandedIn(owner, contents, refused, timestamp, receipt.name, receipt.aside)

    def address_feedback(self, student: str, assignment: str) -> None:
        """Put beside the feedback what nbgrader's exchange needs in order to return it."""
        for name in TIMESTAMP, SECRET:
            source = self.submitted(student, assignment) / name
            if source.is_file() and not source.is_symlink() and source.stat().st_size < 1000:
                for place in self.graded, self.feedback:
                    files.write(place(student, assignment).with_name(name), source.read_bytes())

    def note(self, student: str, assignment: str, receipt: Receipt) -> None:
        if receipt != self.receipt(student, assignment):
            text = json.dumps(asdict(receipt), indent=1)
            files.write(self._receipt_path(student, assignment), text.encode())

    def store(self, assignment: str, new: HandedIn, receipt: Receipt, counts: bool) -> None:
        """Keep an upload: as the student's work if it `counts`, and otherwise under replaced/.

        It is laid out in full first, so that the next run can finish the move if this one dies.
        """
        incoming = self.root / ".incoming"
        (incoming / "files").mkdir(parents=True)
        for name, content in new.contents.items():
            (incoming / "files" / name).write_bytes(content)
        plan = new.owner.student, assignment, asdict(receipt), counts
        files.write(incoming / ".plan", json.dumps(plan).encode())
        self._finish_storing()

    def _finish_storing(self) -> None:
        incoming = self.root / ".incoming"
        if (incoming / ".plan").exists():
            student, assignment, receipt, counts = json.loads((incoming / ".plan").read_bytes())
            new, folder = incoming / "files", self.submitted(student, assignment)
            if new.exists() and (leaving := folder if counts else new).exists():
                old = self.replaced(student, assignment)
                old.mkdir(parents=True, exist_ok=True)
                numbers = (int(path.name) for path in old.iterdir() if path.name.isdecimal())
                leaving.rename(old / str(1 + max(numbers, default=0)))
            if new.exists():
                folder.parent.mkdir(parents=True, exist_ok=True)
                new.rename(folder)
            self.note(student, assignment, Receipt(**receipt))
        shutil.rmtree(incoming, ignore_errors=True)
