"""Which of a student's uploads counts: the newest that holds work on this assignment.

That is so in whatever order the downloads are graded. An upload that was received before changes
nothing, so the instructor's repairs to it stand.
"""

from enum import Enum, auto

from cs4786lib.grading.classroom.job import Job
from cs4786lib.grading.classroom.repairs import Finding
from cs4786lib.grading.classroom.work import HandedIn, Receipt, Work, read_folder
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms.names import Owner, Upload

UNUSABLE = "A later upload was set aside, and the earlier one was graded."
UNORDERED = "An upload was set aside, since it may be older than the file that came separately."


class Fate(Enum):
    COUNTS = auto()
    ALREADY_HERE = auto()
    SET_ASIDE = auto()
    OLDER = auto()


def _before(first: float | None, second: float | None) -> bool:
    return first is not None and second is not None and first < second


class Standing:
    """What the work folder has of one student, to which uploads are offered."""

    def __init__(self, work: Work, task: Job, student: str) -> None:
        self._work, self._task, self._key = work, task, (student, task.name)
        self.present = work.submitted(*self._key).exists()
        self.receipt = receipt = work.receipt(*self._key) if self.present else Receipt()
        if self.present and not receipt.key:  # then the folders say what has been received
            folders = [*work.replaced(*self._key).glob("*"), work.submitted(*self._key)]
            receipt.seen = [HandedIn(Owner(student), *read_folder(f)).key for f in folders]
            receipt.key = receipt.seen[-1]

    def _fate(self, upload: Upload, new: HandedIn, found: Finding, seen: bool) -> tuple[Fate, str]:
        """What becomes of `upload`, and the reason if the newest upload is then left aside."""
        receipt, older = self.receipt, _before(upload.order, self.receipt.order)
        if not self.present:
            return Fate.COUNTS, ""
        if new.key == receipt.key or new.digest == receipt.digest:
            return Fate.ALREADY_HERE, ""
        if seen:
            return Fate.ALREADY_HERE if receipt.aside and not older else Fate.OLDER, ""
        old = self._task.choose(self._work.handed_in(*self._key)).finding
        if older and found.holds_work and not old.holds_work:
            return Fate.COUNTS, f"{UNUSABLE} {old.problem}"
        if older or (not found.holds_work and _before(upload.order, receipt.aside_order)):
            return Fate.OLDER, ""
        if old.holds_work and not found.holds_work:
            return Fate.SET_ASIDE, f"{UNUSABLE} {found.problem}"
        if old.holds_work and receipt.by_hand and upload.order is not None:
            return Fate.SET_ASIDE, UNORDERED
        return Fate.COUNTS, ""

    def offer(self, upload: Upload, new: HandedIn, found: Finding) -> Fate:
        """Store `upload`, whose files are `new`, as it deserves."""
        receipt, order = self.receipt, upload.order
        # With a new id from the LMS, even bytes that were seen before are a new upload.
        token = new.key if order is None or upload.dated else f"{order} {new.key}"
        seen = token in receipt.seen or (receipt.order is None and new.key in receipt.seen)
        fate, aside = self._fate(upload, new, found, seen)
        again = new.key == receipt.key or new.digest == receipt.digest
        newest = not (_before(order, receipt.order) or _before(order, receipt.aside_order))

        receipt.seen = list(dict.fromkeys([*receipt.seen, token, new.key]))
        receipt.lms_id = receipt.lms_id or upload.owner.lms_id
        if newest and (again or not seen):
            receipt.name, receipt.logins = upload.name or receipt.name, list(upload.logins)
            receipt.attachment = upload.attachment or receipt.attachment
        if aside:
            receipt.aside = aside
            receipt.aside_order = order if fate is Fate.SET_ASIDE else receipt.order
        elif newest and not seen:
            receipt.aside, receipt.aside_order = "", None
        if fate is Fate.COUNTS or (again and order and not _before(order, receipt.order)):
            receipt.late = upload.owner.late
            receipt.order = receipt.order if order is None else order
        if fate in (Fate.COUNTS, Fate.SET_ASIDE):
            self._store(new, fate is Fate.COUNTS, by_hand=False)
        else:
            self._work.note(*self._key, receipt)
        return fate

    def impose(self, new: HandedIn, found: Finding) -> None:
        """Make `new` the student's work, whatever came before it."""
        receipt = self.receipt
        if found.rivals or (self.present and not found.holds_work):
            raise CourseError(f"{found.problem} Nothing was changed.")
        if new.key != receipt.key:
            receipt.lms_id, receipt.order = new.owner.lms_id, receipt.aside_order or receipt.order
            receipt.seen, receipt.aside, receipt.aside_order = [*receipt.seen, new.key], "", None
            self._store(new, True, by_hand=True)

    def _store(self, new: HandedIn, counts: bool, by_hand: bool) -> None:
        receipt = self.receipt
        if counts:
            receipt.digest, receipt.key, receipt.refused = new.digest, new.key, new.refused
            receipt.by_hand = by_hand
        self._work.store(self._task.name, new, receipt, counts)
