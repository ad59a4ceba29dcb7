"""The data that an assignment's figure cells make with the reference library.

A student sees it on her screen and may use it, but her process has no library to make it with.
So the grader makes it, from the master's own cells, and sends it across.
"""

import contextlib
import functools
import io
from typing import Any

from cs4786lib.checks.plain import plain
from cs4786lib.grading import imports, statements
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.rebuild import Step, depended_on


@functools.lru_cache(32)
def _evaluate(source: str, names: frozenset[str]) -> dict[str, Any]:
    variables: dict[str, Any] = {"__name__": "__main__"}
    # It may need an answer, or be a fitted model and not plain data. Then the process has a try.
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        exec(source, variables)
        return {name: plain(variables[name]) for name in names}
    return {}


def data(assignment: Assignment, step: Step) -> dict[str, Any]:
    """What `step` sets, if it is one of a figure cell's, needs the library, and is plain data."""
    cells = [*assignment.given, *assignment.figures]
    known = [statement for cell in cells for statement in statements.statements(cell.source)]
    if step.statement not in known:
        return {}
    before = [Step(each, 0) for each in known[: known.index(step.statement) + 1]]
    chosen, _ = depended_on(before, set(step.statement.sets))
    source = "\n".join(each.statement.source for each in chosen)
    packages = {module.split(".")[0] for module in imports.named_by(source)}
    return _evaluate(source, step.statement.sets) if packages - {"checks", "datasets"} else {}
