"""A class's results, as ``cs4786 grade`` prints them."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable

from rich.table import Table

from cs4786lib.course.tables import new_table, terminal, text
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.classroom.result import Result


def _spread(scores: list[float], most: float) -> Table:
    low, middle, high = min(scores), statistics.median(scores), max(scores)
    table = new_table(
        f"Scores: lowest {low:g}, median {middle:g}, highest {high:g}", "From", "Students", ""
    )
    table.min_width = 52
    counts = Counter(min(int(10 * score / (most or 1)), 10) for score in scores)
    for tenth in range(10, min(counts) - 1, -1):
        bar = "█" * round(30 * counts[tenth] / max(counts.values()))
        table.add_row(f"{tenth * most / 10:g}", str(counts[tenth]), text(bar, "blue"))
    return table


def print_class(results: Iterable[Result], release: Assignment) -> None:
    """The commonest mistakes, the spread of scores, and last, who needs attention."""
    attention = new_table("Needs attention: no grade is exported", "Student", "Why")
    statuses: Counter[str] = Counter()
    mistakes: dict[str, Counter[str]] = defaultdict(Counter)
    scores, most, late = [], 0.0, 0
    for result in results:
        statuses[result.status] += 1
        most, late = result.max_score, late + result.late
        if result.score is None:
            attention.add_row(text(result.student), text(result.note))
        else:
            scores.append(result.score)
        for task in release.tasks:
            verdicts = (result.verdicts.get(test.cell.grade_id) for test in task.tests)
            if hint := next((v.hint for v in verdicts if v and not v.passed), ""):
                mistakes[task.name][re.sub(r" at `.*`", "", hint)] += 1

    common = new_table("Commonest mistakes", "Task", "Students", "Hint")
    for task in release.tasks:
        for rank, (hint, count) in enumerate(mistakes[task.name].most_common(3)):
            common.add_row(text("" if rank else task.name), str(count), text(hint))
    console = terminal()
    for table in common, _spread(scores, most) if scores else None, attention:
        if table and table.row_count:
            console.print(table)
    counts = [f"{count} {status}" for status, count in sorted(statuses.items())]
    console.print(text(f"{release.name}: {', '.join(counts)}; {late} late.", "bold"))
