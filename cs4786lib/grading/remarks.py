"""What the grader says wherever it had to choose, or could not do as a kernel would.

A remark is a *note* if it cost the student nothing, and a *doubt* if points are at stake. Either
is written for the student, and quotes nothing but the notebook.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from cs4786lib.checks.failure import TOO_SLOW
from cs4786lib.grading.assignment import Task, Test, has_code
from cs4786lib.grading.rebuild import Context, Step, Submission, Unparsed
from cs4786lib.grading.report import Verdict

Remark = tuple[bool, str]
"""Whether points are at stake, and the words."""


@dataclass(frozen=True)
class Trial:
    """One run of a test. `cut` are the steps left out.

    A stand-in for a library had a say in the steps `guessed`, and in the calls if `tripped`.
    """

    test: Test
    context: Context
    verdict: Verdict
    cut: list[Step]
    guessed: list[Step]
    tripped: bool


def syntax_hints(submission: Submission) -> dict[str, str]:
    """For each name that a syntax error kept undefined, a hint that says so."""
    return {
        name: f"`{name}` is not defined: cell {cell.number} has a syntax error{_at(cell.line)}."
        for cell in submission.unparsed
        for name in cell.names
    }


def _at(line: str) -> str:
    return f" at `{line}`" if line else ""


def _may_be_newer(submission: Submission, unparsed: Unparsed) -> bool:
    """Whether a cell that this Python cannot parse may have run on the student's."""
    if unparsed.cell.error in ("SyntaxError", "IndentationError", "TabError"):
        return False
    language = submission.notebook.metadata.get("language_info")
    recorded = re.match(r"3\.(\d+)", str(isinstance(language, dict) and language.get("version")))
    return not recorded or int(recorded[1]) > sys.version_info.minor


def _seen(submission: Submission, test: Test) -> tuple[bool | None, bool]:
    """Whether the saved notebook shows `test` passing, and whether after Restart and Run All."""
    number = submission.number_of(test.cell)
    cells = submission.notebook.cells[: number or 0]
    if not cells or cells[-1].source != test.cell.source or not cells[-1].has_output:
        return None, False
    counts = [cell.count for cell in cells if cell.kind == "code" and has_code(cell.source)]
    in_order = counts[:1] == [1] and counts == sorted(set(counts)) and counts[-1] <= len(cells)
    return not cells[-1].error, in_order


def _on_definitions(submission: Submission, context: Context) -> Iterator[Remark]:
    late = context.shortest.late
    for name in sorted(context.names):
        step, graded = context.in_force(name), name in context.functions
        if not step or step.cell in context.supplied:
            continue
        if submission.notebook.cells[step.cell - 1].kind != "code":
            yield (
                False,
                f"`{name}` was taken from cell {step.cell}, which is no longer a code cell.",
            )
        elif (graded or step in late) and len(context.definitions(name)) > 1:
            yield False, f"`{name}` is defined more than once. The one in cell {step.cell} counts."
        elif graded and step in late:
            yield False, f"`{name}` was taken from cell {step.cell}, below its tests."


def on_task(submission: Submission, task: Task, trials: list[Trial]) -> Iterator[Remark]:
    """The remarks on `task`, whose tests ran as `trials`."""
    visible = [trial for trial in trials if not trial.test.hidden]
    seen = {trial.test.cell.grade_id: _seen(submission, trial.test) for trial in visible}
    for trial in trials:
        lost = not trial.verdict.passed and trial.test.points > 0
        passed_there, in_order = seen.get(trial.test.cell.grade_id, (None, False))
        yield from _on_definitions(submission, trial.context)
        for step in trial.cut:
            line = step.statement.source.splitlines()[0][:80]
            yield (
                lost,
                f"Cell {step.cell} was cut short{_at(line)}: it was too slow, or it crashed.",
            )
        for cell in submission.unparsed:
            if cell.names & trial.context.names and _may_be_newer(submission, cell):
                version = f"Python 3.{sys.version_info.minor}"
                words = f"{version} cannot read cell {cell.number}{_at(cell.line)}"
                yield lost, f"{words}. It may use newer syntax."
        if not lost:
            continue
        if trial.tripped and passed_there is not False:
            words = "takes a value from a plot or the like, which the grader only imitates"
            yield True, f"Task {task.name} {words}. Remove that from the answer."
        for step in trial.guessed if passed_there is not False else ():
            words = f"needs `{step.statement.source.splitlines()[0][:80]}`, from cell {step.cell}"
            yield True, f"Task {task.name} {words}. That uses a library which the grader lacks."
        slow = trial.verdict.hint == TOO_SLOW
        if slow and (passed_there or (visible and all(each.verdict.passed for each in visible))):
            yield True, f"Task {task.name} passes its visible tests, but one test ran out of time."
        elif passed_there and in_order:
            words = "passed at the last Restart and Run All, but fails here. Was it edited since?"
            yield True, f"A test of task {task.name} {words}"
        elif passed_there:
            words = "passed when it was last run, but fails when the cells run in order"
            yield False, f"A test of task {task.name} {words}. Restart and Run All will show why."


def on_rival(task: Task, name: str, rival: Step, gain: float) -> Remark:
    """For a definition that would earn `gain` more points than the one in force."""
    words = f"Task {task.name} would earn {gain:g} more with the `{name}` of cell {rival.cell}"
    return True, f"{words}, which is not the one in force at its tests. Keep just one."
