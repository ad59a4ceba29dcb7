"""Writing a submission's scores, and keeping hand marks with the work that they were given to.

A cell that a person should look at gets nbgrader's own `needs_manual_grade`. Formgrader shows it
in red, and clears it when the cell is marked or resolved.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from cs4786lib.grading.classroom.database import NEW_ID
from cs4786lib.grading.classroom.gradebook import Gradebook
from cs4786lib.grading.classroom.history import History
from cs4786lib.grading.classroom.job import Outcome
from cs4786lib.grading.classroom.outline import Part
from cs4786lib.grading.classroom.result import NEEDS_ATTENTION, PENDING, Mark, Result
from cs4786lib.grading.classroom.work import HandedIn

OF_CELL = "notebook_id = ? AND cell_id IN (SELECT id FROM base_cell WHERE name = ?)"


def _enroll(book: Gradebook, assignment: str, student: str) -> str:
    """Add whichever of nbgrader's rows this submission lacks, and return its notebook's id."""
    run = book.db.execute
    query = "SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id"
    assignment_id, notebook_id = run(f"{query} WHERE a.name = ?", [assignment]).fetchone()
    run("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
    run(
        "INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id) "
        f"VALUES ({NEW_ID}, ?, ?)",
        [assignment_id, student],
    )
    run(
        "INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
        f"SELECT {NEW_ID}, id, ?, 0 FROM submitted_assignment "
        "WHERE assignment_id = ? AND student_id = ?",
        [notebook_id, assignment_id, student],
    )
    row = book.submission(assignment, student)
    assert row
    run(
        "INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade) "
        f"SELECT {NEW_ID}, ?, id, 1 FROM base_cell WHERE notebook_id = ? AND type = 'GradeCell'",
        [row["id"], notebook_id],
    )
    run(
        "INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) "
        f"SELECT {NEW_ID}, ?, id FROM base_cell WHERE notebook_id = ? AND type = 'SolutionCell'",
        [row["id"], notebook_id],
    )
    return row["id"]


def _store(book: Gradebook, notebook: str, marks: dict[str, Mark]) -> None:
    for name, mark in marks.items():
        book.db.execute(
            "UPDATE grade SET auto_score = ?, manual_score = ?, extra_credit = ?, "
            f"needs_manual_grade = ? WHERE {OF_CELL}",
            [mark.auto, mark.manual, mark.extra, mark.waiting or mark.base is None, notebook, name],
        )


def _comment(book: Gradebook, notebook: str, comments: dict[str, str]) -> None:
    for name, text in comments.items():
        query = f"UPDATE comment SET manual_comment = ? WHERE {OF_CELL}"
        book.db.execute(query, [text, notebook, name])


def _change_work(book: Gradebook, notebook: str, history: History, old: str, new: str) -> None:
    """Shelve the hand work on the `old` work, and bring back any on the `new`."""
    marks, comments = book.marks(notebook, history.asked), book.comments(notebook)
    by_hand = {name: (mark.manual, mark.extra) for name, mark in marks.items() if mark.by_hand}
    # Questions that nobody has answered pass on to the newest work.
    history.questions = {
        name: question
        for name, question in history.questions.items()
        if name in marks and marks[name].waiting
    }
    for name in by_hand:
        history.questions[name] = f"Earlier work was given {marks[name].score or 0:g} for {name}."
    if by_hand or comments:
        passed = [name for name, mark in marks.items() if mark.auto]
        history.shelf[old] = {"marks": by_hand, "comments": comments, "passed": passed}
        history.reasons.append("what was entered by hand stays with the earlier work")
    # With new ids, a Formgrader page that still shows the old work can no longer save.
    for table, cleared in (
        ("grade", "manual_score = NULL, extra_credit = NULL"),
        ("comment", "manual_comment = NULL"),
    ):
        query = f"UPDATE {table} SET id = {NEW_ID}, {cleared} WHERE notebook_id = ?"
        book.db.execute(query, [notebook])
    if hand_work := history.shelf.pop(new, None):
        for name, (manual, extra) in hand_work["marks"].items():
            if name in marks:
                _store(book, notebook, {name: replace(marks[name], manual=manual, extra=extra)})
        _comment(book, notebook, hand_work["comments"])
        history.questions |= dict.fromkeys(hand_work["marks"], "This work's marks are back.")


def hold(book: Gradebook, assignment: str, student: str) -> None:
    """Until this student is graded again, the old score must not be exported."""
    _enroll(book, assignment, student)
    book.db.execute(
        "INSERT INTO cs4786_result VALUES (?, ?, '', '', ?, ?, 0, '[]', '{}') "
        "ON CONFLICT DO UPDATE SET job_digest = '', status = excluded.status, note = excluded.note",
        [assignment, student, NEEDS_ATTENTION, PENDING],
    )


def _describe(book: Gradebook, assignment: str, handed_in: HandedIn) -> None:
    """Give Formgrader the student's name, unless it has one, and the time of handing in."""
    owner, timestamp = handed_in.owner, None
    if handed_in.timestamp:
        from nbgrader.utils import parse_utc  # slow, and only nbgrader's exchange needs it

        try:
            timestamp = f"{parse_utc(handed_in.timestamp):%Y-%m-%d %H:%M:%S.%f}"
        except (ValueError, OverflowError):
            timestamp = None
    first, _, last = (handed_in.name or owner.student).rpartition(" ")
    if not last.isalpha():  # like "Team 2"
        first, last = "", f"{first} {last}".strip()
    book.db.execute(
        "UPDATE student SET lms_user_id = coalesce(?, lms_user_id), "
        "first_name = coalesce(first_name, ?), last_name = coalesce(last_name, ?) WHERE id = ?",
        [owner.lms_id or None, first, last, owner.student],
    )
    book.db.execute(
        "UPDATE submitted_assignment SET timestamp = ? WHERE student_id = ? "
        "AND assignment_id IN (SELECT id FROM assignment WHERE name = ?)",
        [timestamp, owner.student, assignment],
    )


def record(
    book: Gradebook, assignment: str, job_digest: str, handed_in: HandedIn, outcome: Outcome
) -> None:
    """Store the automatic scores of a student who was on `hold`, in one transaction."""
    key = assignment, handed_in.owner.student
    with book.db, book.editing(*key) as history:
        notebook = _enroll(book, *key)
        _describe(book, assignment, handed_in)
        query = "SELECT files_digest FROM cs4786_result WHERE assignment = ? AND student = ?"
        (files,) = book.db.execute(query, key).fetchone()
        changed = files not in ("", handed_in.digest) and history.work != outcome.work
        if changed:
            _change_work(book, notebook, history, history.work or files, outcome.work)

        scores = {v.grade_id: v.points * v.passed for v in outcome.verdicts}
        scores |= dict.fromkeys(outcome.unanswered, 0)
        marks = book.marks(notebook, history.asked)
        still = {name for name, mark in marks.items() if mark.waiting}
        waiting = {n for n in history.questions if n in marks and (changed or n in still)}
        if outcome.doubts and (changed or outcome.doubts != history.doubts):
            # A doubt is about the tests that failed, unless a person has marked those.
            failed = [v.grade_id for v in outcome.verdicts if not v.passed] or list(scores)[:1]
            waiting |= {name for name in failed if not marks[name].by_hand}
        elif outcome.doubts:
            waiting |= still
        history.asked = {name: marks[name].manual for name in sorted(waiting)}
        history.questions = {n: text for n, text in history.questions.items() if n in waiting}
        _store(
            book,
            notebook,
            {n: replace(m, auto=scores.get(n), waiting=n in waiting) for n, m in marks.items()},
        )

        history.work, history.told, history.doubts = outcome.work, outcome.told, outcome.doubts
        verdicts = json.dumps([asdict(verdict) for verdict in outcome.verdicts])
        facts = [job_digest, handed_in.digest, outcome.status, outcome.note, handed_in.owner.late]
        query = "REPLACE INTO cs4786_result VALUES (?, ?, ?, ?, ?, ?, ?, ?, '{}')"
        book.db.execute(query, [*key, *facts, verdicts])


@dataclass(frozen=True)
class Settlement:
    """What accepting one student's scores would enter, with `notes` for the instructor."""

    marks: dict[str, Mark]
    comments: dict[str, str]
    notes: list[str]

    @property
    def complete(self) -> bool:
        return all(mark.base is not None for mark in self.marks.values())


def settlement(book: Gradebook, result: Result, earlier: Iterable[Part]) -> Settlement:
    """The scores as Formgrader shows them, and the earlier work's marks in the parts `earlier`.

    What was entered about a test no longer applies once that test's verdict has changed.
    """
    marks, comments, notes = dict(result.marks), {}, []
    if hand_work := book.history(result.assignment, result.student).earlier:
        changed = {n for n in marks if bool(marks[n].auto) != (n in hand_work["passed"])}
        for part in earlier:
            if part.name in hand_work["comments"] and not changed & {*part.rows}:
                comments[part.name] = hand_work["comments"][part.name]
            for name in (n for n in part.rows if n in hand_work["marks"] and not marks[n].by_hand):
                manual, extra = hand_work["marks"][name]
                mark, fate = replace(marks[name], manual=manual, extra=extra), "is entered again"
                if name in changed:
                    fate = f"is left out, since the test now {'passes' if mark.auto else 'fails'}"
                else:
                    marks[name] = mark
                notes.append(f"the earlier mark of {mark.score or 0:g} for {name} {fate}.")
    cut = {
        name: replace(mark, manual=mark.manual and min(mark.manual, mark.max_score), waiting=False)
        for name, mark in marks.items()
    }
    return Settlement(cut, comments | result.comments, notes)


def accept(book: Gradebook, assignment: str, student: str, settled: Settlement) -> None:
    notebook = _enroll(book, assignment, student)
    _store(book, notebook, settled.marks)
    _comment(book, notebook, settled.comments)
