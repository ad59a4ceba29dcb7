"""One notebook's score, as ``cs4786 check`` prints it."""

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
