"""Entering an assignment's cells in the gradebook, even after it has submissions."""

import json

from cs4786lib.grading.assignment import functions_in
from cs4786lib.grading.classroom.database import COURSE_ID, NEW_ID
from cs4786lib.grading.classroom.gradebook import Gradebook
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.notebooks import Cell, Notebook

OF_NOTEBOOK = "notebook_id IN (SELECT id FROM notebook WHERE name = ?)"


def answers(book: Gradebook, name: str) -> dict[str, list[str]]:
    """The answer cells that the class was last graded on, with the functions of each."""
    if not book.digests(name):
        return {}
    rows = book.db.execute(
        "SELECT name, source FROM source_cell JOIN base_cell USING (name, notebook_id) "
        f"WHERE type = 'SolutionCell' AND {OF_NOTEBOOK}",
        [name],
    )
    return {row["name"]: functions_in(row["source"]) for row in rows}


def _drop_others(book: Gradebook, name: str, kept: dict[str, dict[str, Cell]]) -> None:
    """Remove the cells that the master no longer has, unless that would lose work done by hand."""
    run = book.db.execute
    by_hand = (
        "SELECT 1 FROM grade WHERE cell_id = :id "
        "AND (manual_score IS NOT NULL OR extra_credit != 0) "
        "UNION SELECT 1 FROM comment WHERE cell_id = :id AND manual_comment != ''"
    )
    for cell in run(f"SELECT * FROM base_cell WHERE {OF_NOTEBOOK}", [name]).fetchall():
        if cell["name"] in kept.get(cell["type"], ()):
            continue
        if run(by_hand, {"id": cell["id"]}).fetchone():
            raise CourseError(
                f"The master no longer has the cell {cell['name']}, which was marked or "
                "commented on by hand. Put it back, or clear those entries in Formgrader."
            )
        for table in "grade", "comment":
            run(f"DELETE FROM {table} WHERE cell_id = ?", [cell["id"]])
        for table in "grade_cells", "solution_cells", "base_cell":
            run(f"DELETE FROM {table} WHERE id = ?", [cell["id"]])


def _reweigh(book: Gradebook, name: str, cell_id: str, cell: Cell, before: float) -> None:
    """A test's verdict holds for the cell's new points. A hand mark needs another look."""
    query = "UPDATE grade SET auto_score = auto_score * ? WHERE cell_id = ?"
    book.db.execute(query, [cell.points / (before or 1), cell_id])
    marked = "cell_id = ? AND manual_score IS NOT NULL"
    book.db.execute(f"UPDATE grade SET needs_manual_grade = 1 WHERE {marked}", [cell_id])
    rows = book.db.execute(
        "SELECT student_id, manual_score FROM grade g "
        "JOIN submitted_notebook n ON n.id = g.notebook_id "
        f"JOIN submitted_assignment s ON s.id = n.assignment_id WHERE {marked}",
        [cell_id],
    )
    for student, mark in rows.fetchall():
        with book.editing(name, student) as history:
            history.asked[cell.grade_id] = mark
            history.questions[cell.grade_id] = (
                f"{cell.grade_id} was marked {mark:g} of {before:g}, and is now worth "
                f"{cell.points:g}."
            )


def register(book: Gradebook, name: str, release: Notebook) -> None:
    """Make the gradebook list exactly the cells of the notebook `release`."""
    run = book.db.execute
    cells = {cell.grade_id: cell for cell in release.cells if "checksum" in cell.nbgrader}
    kinds = {
        kind: {key: cell for key, cell in cells.items() if cell.nbgrader.get(mark)}
        for kind, mark in (("GradeCell", "grade"), ("SolutionCell", "solution"))
    }
    _drop_others(book, name, kinds)
    run("INSERT OR IGNORE INTO course VALUES (?)", [COURSE_ID])
    run(f"INSERT OR IGNORE INTO assignment VALUES ({NEW_ID}, ?, NULL, ?)", [name, COURSE_ID])
    run(
        f"INSERT OR IGNORE INTO notebook SELECT {NEW_ID}, name, id, ? FROM assignment "
        "WHERE name = ?",
        [json.dumps(release.metadata["kernelspec"]), name],
    )
    (notebook,) = run("SELECT id FROM notebook WHERE name = ?", [name]).fetchone()

    for kind, chosen in kinds.items():
        for key, cell in chosen.items():
            which = [key, notebook, kind]
            run(f"INSERT OR IGNORE INTO base_cell VALUES ({NEW_ID}, ?, ?, ?)", which)
            query = "SELECT id FROM base_cell WHERE name = ? AND notebook_id = ? AND type = ?"
            (cell_id,) = run(query, which).fetchone()
            if kind == "SolutionCell":
                run("INSERT OR IGNORE INTO solution_cells VALUES (?)", [cell_id])
                continue
            before = run("SELECT max_score FROM grade_cells WHERE id = ?", [cell_id]).fetchone()
            if before and before[0] != cell.points:
                _reweigh(book, name, cell_id, cell, before[0])
            run("REPLACE INTO grade_cells VALUES (?, ?, ?)", [cell_id, cell.points, cell.kind])

    run("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
    for key, cell in cells.items():
        locked = not cell.nbgrader.get("solution")
        facts = [key, cell.kind, locked, cell.source, cell.nbgrader["checksum"], notebook]
        run(f"INSERT INTO source_cell VALUES ({NEW_ID}, ?, ?, ?, ?, ?, ?)", facts)
