"""Reading the gradebook, and keeping our own notes in it. `marks` and `register` write the rest."""

import contextlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from cs4786lib.grading.classroom import database
from cs4786lib.grading.classroom.history import History
from cs4786lib.grading.classroom.result import PENDING, Mark, Result, with_hand_marks
from cs4786lib.grading.report import Verdict

SUBMISSION = """
SELECT n.id, n.flagged, s.id AS submission, s.timestamp, s.extension, a.duedate
FROM assignment a JOIN notebook b ON b.assignment_id = a.id
JOIN submitted_assignment s ON s.assignment_id = a.id AND s.student_id = :student
JOIN submitted_notebook n ON n.assignment_id = s.id AND n.notebook_id = b.id
WHERE a.name = :assignment
"""


class Gradebook:
    """Its writing methods do not commit: call them within ``with book.db``."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def assignments(self) -> list[str]:
        rows = self.db.execute("SELECT DISTINCT assignment FROM cs4786_result ORDER BY 1")
        return [row[0] for row in rows]

    def digests(self, assignment: str) -> dict[str, tuple[str, str]]:
        """For each student, the job and the files that their grade came from."""
        query = "SELECT student, job_digest, files_digest FROM cs4786_result WHERE assignment = ?"
        rows = self.db.execute(query, [assignment]).fetchall()
        return {row[0]: (row[1], row[2]) for row in rows if self.submission(assignment, row[0])}

    def submission(self, assignment: str, student: str) -> sqlite3.Row | None:
        return self.db.execute(
            SUBMISSION, {"assignment": assignment, "student": student}
        ).fetchone()

    def setting(self, assignment: str, name: str, default: Any = None) -> Any:
        query = "SELECT value FROM cs4786_setting WHERE assignment = ? AND name = ?"
        row = self.db.execute(query, [assignment, name]).fetchone()
        return json.loads(row[0]) if row else default

    def remember(self, assignment: str, name: str, value: Any) -> None:
        if json.dumps(value) != json.dumps(self.setting(assignment, name)):
            query = "REPLACE INTO cs4786_setting VALUES (?, ?, ?)"
            self.db.execute(query, [assignment, name, json.dumps(value)])

    @contextlib.contextmanager
    def editing(self, assignment: str, student: str) -> Iterator[History]:
        """Yield a submission's history, and store it if it was changed."""
        history = self.history(assignment, student)
        before = json.dumps(asdict(history))
        yield history
        if (after := json.dumps(asdict(history))) != before:
            query = "REPLACE INTO cs4786_history VALUES (?, ?, ?)"
            self.db.execute(query, [assignment, student, after])

    def history(self, assignment: str, student: str) -> History:
        query = "SELECT history FROM cs4786_history WHERE assignment = ? AND student = ?"
        row = self.db.execute(query, [assignment, student]).fetchone()
        return History(**json.loads(row[0])) if row else History()

    def marks(self, notebook_id: str, asked: Mapping[str, float | None]) -> dict[str, Mark]:
        """Every graded cell of the assignment. One added since the last grading has no scores."""
        rows = self.db.execute(
            "SELECT c.name, g.auto_score, k.max_score, g.manual_score, g.extra_credit, "
            "g.needs_manual_grade FROM submitted_notebook n "
            "JOIN base_cell c ON c.notebook_id = n.notebook_id JOIN grade_cells k ON k.id = c.id "
            "LEFT JOIN grade g ON g.cell_id = c.id AND g.notebook_id = n.id WHERE n.id = ? "
            "ORDER BY c.rowid",
            [notebook_id],
        )
        return {
            name: Mark(auto, most, manual, extra, bool(red) and asked.get(name, "") == manual)
            for name, auto, most, manual, extra, red in rows
        }

    def comments(self, notebook_id: str) -> dict[str, str]:
        rows = self.db.execute(
            "SELECT c.name, m.manual_comment FROM comment m JOIN base_cell c ON c.id = m.cell_id "
            "WHERE m.notebook_id = ? AND m.manual_comment != ''",
            [notebook_id],
        )
        return {row[0]: row[1] for row in rows}

    def result(self, assignment: str, student: str) -> Result | None:
        ours = self.db.execute(
            "SELECT r.*, s.lms_user_id FROM cs4786_result r JOIN student s ON s.id = r.student "
            "WHERE assignment = ? AND student = ?",
            [assignment, student],
        ).fetchone()
        row = self.submission(assignment, student)
        if not (ours and row):
            return None
        history = self.history(assignment, student)
        marks = self.marks(row["id"], history.asked)
        status, told, notes = ours["status"], list[str](), list[str]()
        if ours["note"] != PENDING:
            told = [*history.doubts, *history.told]
            status, notes = with_hand_marks(
                ours["status"], marks, history.doubts, history.questions
            )
        notes += ["Flagged in Formgrader."] * bool(row["flagged"])
        return Result(
            assignment,
            student,
            ours["lms_user_id"] or "",
            status,
            " ".join(filter(None, [*told, ours["note"], *notes])),
            bool(ours["late"]) or _past_due(row),
            {v["grade_id"]: Verdict(**v) for v in json.loads(ours["verdicts"])},
            marks,
            self.comments(row["id"]),
            told,
        )

    def results(self, assignment: str) -> Iterator[Result]:
        for student in sorted(self.digests(assignment)):
            if result := self.result(assignment, student):
                yield result


def _past_due(row: sqlite3.Row) -> bool:
    if not (row["timestamp"] and row["duedate"]):
        return False
    # SQLAlchemy stores a length of time as that long after the start of 1970.
    extension = datetime.fromisoformat(row["extension"] or "1970-01-01") - datetime(1970, 1, 1)
    return (
        datetime.fromisoformat(row["timestamp"])
        > datetime.fromisoformat(row["duedate"]) + extension
    )


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Gradebook]:
    with database.connected(path) as db:
        yield Gradebook(db)
