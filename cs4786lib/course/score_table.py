"""Scores, as ``cs4786 check`` prints them."""

from pathlib import Path

from cs4786lib.course.progress import Standing
from cs4786lib.course.tables import new_table, terminal, text
from cs4786lib.grading.report import Report


def print_report(report: Report) -> None:
    console = terminal()
    marks = ("✓", "✗") if console.encoding.startswith("utf") else ("+", "x")
    table = new_table(report.assignment)
    table.add_column("Task", no_wrap=True)
    table.add_column("Points", justify="right", no_wrap=True)
    table.add_column("Hint")
    for task in report.tasks:
        mark, color = (marks[1], "red") if task.hint else (marks[0], "green")
        points = f"{task.score:g} / {task.max_score:g}"
        table.add_row(text(f"{mark} {task.name}", color), points, text(task.hint))
    console.print(table)
    for task in report.tasks:
        if detail := next((verdict.detail for verdict in task.verdicts if verdict.detail), ""):
            console.print(text(task.name, "bold"), text(detail + "\n"), sep="\n", soft_wrap=True)
    console.print(text(report.summary, "bold"))
    for note in (*report.doubts, *report.notes):
        console.print(text(note, "yellow"))


def print_progress(standings: list[Standing], folder: Path) -> None:
    console = terminal()
    table = new_table(f"Your progress in {folder}", "Assignment", "Points", "Tasks still to pass")
    for each in standings:
        if not (each.report and each.path):
            table.add_row(text(each.assignment, "dim"), text("not started", "dim"))
            continue
        report, name = each.report, each.assignment
        if each.path.stem != name or [s.assignment for s in standings].count(name) > 1:
            name += f"\n({each.path.relative_to(folder)})"
        color, remaining = "green" if report.passed else "", [t for t in report.tasks if t.hint]
        points = f"{report.score:g} / {report.max_score:g}"
        table.add_row(text(name, color), points, text(", ".join(t.name for t in remaining)))
    console.print(table)
    reports = [each.report for each in standings if each.report]
    passed = {report.assignment for report in reports if report.passed}
    total = len({each.assignment for each in standings})
    console.print(text(f"{len(passed)} of {total} assignments pass every test here.", "bold"))
    if any(report.later > report.by_hand for report in reports):
        console.print("Hidden tests are graded after you hand in.")
    console.print("For hints, check one notebook, or press the button at its end.")
