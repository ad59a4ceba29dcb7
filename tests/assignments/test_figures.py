"""A figure cell that lacks an answer says so in a line. The released notebooks try the stubs."""

import itertools
import re

from cs4786lib.grading import scoring
from cs4786lib.grading.assignment import DISPLAY_TAG
from tests import answers


def test_figures_need_no_other_tasks_cells_and_name_the_answer_that_was_not_run(master, capsys):
    assignment, _, _ = answers.load(master)
    functions = {name for task in assignment.tasks for name in task.functions}
    cells = assignment.notebook.code[:-1]
    starts = [cells.index(task.answer) for task in assignment.tasks]

    def draw(cells, variables):
        for cell in cells:
            if DISPLAY_TAG in cell.tags:
                exec(cell.source, variables)
                if variables is not shared:
                    lines = capsys.readouterr().out.splitlines()
                    needed = [re.findall(r"^This figure needs `(\w+)`", line) for line in lines]
                    assert lines and all(set(n) & functions for n in needed), cell.grade_id

    shared = scoring.given_variables(assignment)
    draw(cells[: starts[0]], shared)
    capsys.readouterr()
    for start, end in itertools.pairwise([*starts, None]):
        draw(cells[start:end], shared.copy())
