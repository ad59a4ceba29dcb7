"""Working out which of a notebook's code each test runs on.

A test sees the names as Restart and Run All would leave them on reaching it. Students copy, move
and delete cells, and some editors strip their metadata, so the notebook is read statement by
statement. Only the statements that the tested functions depend on are run: scratch work then
takes no time, and cannot fail.
"""

import builtins
import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cs4786lib.grading import statements
from cs4786lib.grading.assignment import Assignment, Task, Test, functions_in
from cs4786lib.grading.notebooks import Cell, Notebook
from cs4786lib.grading.statements import ANY_NAME, CONSTANT, FUNCTION, IMPORT, SETTING, Statement


@dataclass(frozen=True)
class Step:
    """A statement, and the number of its cell in the notebook: 0 if it is from the master."""

    statement: Statement
    cell: int


@dataclass(frozen=True)
class Program:
    """`steps` run in order. Then `late` ones, from further down, define what is still missing."""

    steps: tuple[Step, ...]
    late: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Unparsed:
    """A cell with a syntax error at `line`, and the `names` that it would have set."""

    cell: Cell
    number: int
    names: set[str]
    line: str


def depended_on(steps: Sequence[Step], names: set[str]) -> tuple[list[Step], set[str]]:
    """Those of `steps` that `names` depend on, and all the names that are involved."""
    while True:
        wanted = names | {ANY_NAME}
        chosen = [s for s in steps if (s.statement.sets | s.statement.alters) & wanted]
        involved = names.union(*(step.statement.reads for step in chosen))
        if involved == names:
            return chosen, names
        names = involved


def _set_by(steps: Iterable[Step]) -> set[str]:
    return {name for step in steps for name in step.statement.sets}


@dataclass(frozen=True)
class Context:
    """The notebook as one test finds it.

    `above` and `below` are the statements on either side of it, `functions` the graded ones that
    it may call, `values` the student's variables that it reads, as in ``assert choice == "b"``, and
    `supplied` the numbers of the cells that are still as the course wrote them.
    """

    above: list[Step]
    below: list[Step]
    functions: frozenset[str]
    values: frozenset[str]
    supplied: set[int]

    @functools.cached_property
    def _trace(self) -> tuple[Program, set[str]]:
        """The shortest program that defines the functions, and the names that it involves."""
        # Another task's `choice`, further down, is no answer to this one.
        defined = _set_by(self.above) | set(dir(builtins)) | self.values
        modules = _set_by(step for step in self.above if step.statement.kind == IMPORT)
        constants = _set_by(step for step in self.above if step.statement.kind == CONSTANT)
        constants |= set(dir(builtins))
        switches = [
            step
            for step in self.above
            if step.statement.kind == SETTING and step.statement.reads <= modules | constants
        ]
        names = set(self.functions).union(self.values, *(step.statement.reads for step in switches))
        late: list[Step] = []
        while True:
            early, names = depended_on(self.above, names)
            if not (missing := names - defined):
                break
            defined |= missing
            for name in missing:  # it comes from the first cell below that sets it
                first = next((s.cell for s in self.below if name in s.statement.sets), None)
                nearby = [s for s in self.below if first in (s.cell, None)]
                late += [s for s in nearby if {name, ANY_NAME} & s.statement.sets]
                late += [s for s in nearby if s.cell == first and name in s.statement.alters]
            names = names.union(*(step.statement.reads for step in late))
        chosen = set(map(id, (*early, *switches, *late)))
        steps, later = (tuple(s for s in x if id(s) in chosen) for x in (self.above, self.below))
        return Program(steps, later), names

    @property
    def shortest(self) -> Program:
        return self._trace[0]

    @property
    def names(self) -> set[str]:
        return self._trace[1]

    @property
    def whole(self) -> Program | None:
        """The program with all the student's code above the test, if the rest could matter.

        It can only where a function reads a variable, which other code may change in ways that
        reading does not show: through another name for it, say.
        """
        short = self.shortest
        fixed = (FUNCTION, IMPORT, CONSTANT, SETTING)
        if all(s.statement.kind in fixed and not s.statement.alters for s in short.steps):
            return None
        own = [step for step in self.above if step.cell not in self.supplied]
        given, _ = depended_on(self.above, self.names.union(*(s.statement.reads for s in own)))
        chosen = {*own, *given, *short.steps}
        steps = tuple(step for step in self.above if step in chosen)
        return Program(steps, short.late) if steps != short.steps else None

    def definitions(self, name: str) -> list[Step]:
        """The student's different definitions of the function `name`, from the top."""
        found = {
            step.statement: step
            for step in (*self.above, *self.below)
            if step.statement.kind == FUNCTION and name in step.statement.sets
            if step.cell not in self.supplied and not step.statement.is_stub
        }
        return list(found.values())

    def in_force(self, name: str) -> Step | None:
        """The statement that gave `name` the value that the test finds."""
        program = self.shortest
        steps = (*program.late, *program.steps)
        return next((step for step in reversed(steps) if name in step.statement.sets), None)

    def rivals(self) -> list[tuple[str, Step]]:
        """Definitions that the student may have meant, in place of those in force."""
        names = sorted(self.names, key=lambda name: (name not in self.functions, name))
        return [
            (name, step)
            for name in names
            for step in reversed(self.definitions(name))
            if (counted := self.in_force(name)) and step.statement != counted.statement
        ]

    def with_last(self, step: Step) -> "Context":
        """The same, had `step` been run just before the test."""
        return replace(self, above=[*self.above, step])


class Submission:
    """A notebook, read as an answer to an assignment. Its cells are numbered from 1."""

    def __init__(self, notebook: Notebook, assignment: Assignment) -> None:
        self.notebook, self._assignment = notebook, assignment
        self._graded = {name for task in assignment.tasks for name in task.functions}
        answers = [task.answer for task in assignment.tasks]
        theirs = {cell.source for cell in assignment.notebook.cells if cell not in answers}
        cells = dict(enumerate(notebook.cells, 1))
        self._supplied = {0} | {n for n, cell in cells.items() if cell.source in theirs}

        self.unparsed: list[Unparsed] = []
        code = [step for n, c in cells.items() if c.kind == "code" for step in self._read(n, c)]
        # One key turns a code cell into Markdown, and the kernel still has its functions.
        prose = [
            step
            for number, cell in cells.items()
            if cell.kind != "code" and number not in self._supplied and functions_in(cell.source)
            for step in self._read(number, cell)
        ]
        answered = _set_by(s for s in (*code, *prose) if _is_answer(s.statement))
        self._code = [s for s in code if not (s.statement.is_stub and s.statement.sets & answered)]
        self._given = [step for cell in assignment.given for step in self._read(0, cell)]
        tests = (test.cell for task in assignment.tasks for test in task.tests)
        self._theirs = _set_by([*self._given, *(s for cell in tests for s in self._read(0, cell))])
        self._spare = prose + [s for cell in assignment.figures for s in self._read(0, cell)]

    def _read(self, number: int, cell: Cell) -> list[Step]:
        try:
            return [Step(statement, number) for statement in statements.statements(cell.source)]
        except statements.UNPARSABLE as error:
            if cell.kind == "code":
                line = (getattr(error, "text", None) or "").strip()[:200]
                names = statements.names_meant(cell.source)
                self.unparsed.append(Unparsed(cell, number, names, line))
            return []

    @property
    def source(self) -> str:
        """All the code that may run."""
        return "\n".join(s.statement.source for s in (*self._given, *self._code, *self._spare))

    def number_of(self, original: Cell) -> int | None:
        """Where the student's copy of the assignment's cell `original` stands."""
        cells = list(enumerate(self.notebook.cells, 1))
        same = [n for n, cell in cells if cell.stands_for(original)]
        return min(same or [n for n, c in cells if c.source == original.source], default=None)

    def _place(self, task: Task, test: Test) -> int:
        """The cell at which `test` runs.

        Nobody sees a hidden test run, so it runs with the visible one before it. One whose cell
        is gone runs at the next of the assignment's cells that is still there.
        """
        before = [t for t in task.tests[: task.tests.index(test) + 1] if not t.hidden]
        originals = self._assignment.notebook.cells
        onward = originals[originals.index((before or [test])[-1].cell) :]
        return next(filter(None, map(self.number_of, onward)), len(self.notebook.cells))

    def context(self, task: Task, test: Test) -> Context:
        place, functions = self._place(task, test), set(task.functions)
        for parameters in re.findall(r"^def \w+\(([^)]*)", test.cell.source, re.MULTILINE):
            functions |= self._graded.intersection(re.findall(r"\w+", parameters))
        values = statements.free_names(test.cell.source) - self._theirs - self._graded
        functions |= self._graded & statements.free_names(test.cell.source)
        above = [*self._given, *(step for step in self._code if step.cell <= place)]
        below = [*(step for step in self._code if step.cell > place), *self._spare]
        return Context(above, below, frozenset(functions), values, self._supplied)


def _is_answer(statement: Statement) -> bool:
    return statement.kind == FUNCTION and not statement.is_stub
