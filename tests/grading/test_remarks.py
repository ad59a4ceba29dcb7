"""Where the grader chooses, or cannot do as a kernel would, it says so."""

import sys

import pytest
from nbformat.v4 import new_markdown_cell, new_output

from tests import toy
from tests.grading.submissions import edited, scored
from tests.toy import add, duplicate, submission

RIGHT, WRONG = "def middle(X):\n    return X.mean()", "def middle(X):\n    return 0"
NEWER = "def middle(X):\n    print(f'{X!z}')\n    return X.mean()"  # no Python reads it yet


def said(report):
    return report.score, " ".join(report.notes), " ".join(report.doubts)


def test_an_ordinary_notebook_draws_no_remark():
    assert said(scored(submission("return 0"))) == (7, "", "")


@pytest.mark.parametrize("stub", ["pass", "...", "raise NotImplementedError()"])
def test_an_answer_below_its_tests_counts_in_place_of_a_stub(stub):
    points, notes, doubts = said(scored(add(submission(stub), RIGHT)))
    assert (points, doubts) == (10, "") and "`middle` was taken from cell 9, below" in notes


def test_an_answer_in_a_cell_that_became_markdown_counts():
    notebook = submission()
    notebook.cells[2] = new_markdown_cell(RIGHT)
    points, notes, doubts = said(scored(notebook))
    assert (points, doubts) == (10, "") and "cell 3, which is no longer a code cell" in notes


def test_two_definitions_are_noted_when_the_one_in_force_does_no_worse():
    points, notes, doubts = said(scored(add(submission(), WRONG)))
    assert (points, doubts) == (10, "") and "more than once. The one in cell 3 counts" in notes


@pytest.mark.parametrize(
    ("notebook", "rival"),
    [
        (add(submission("return 0"), RIGHT), "`middle` of cell 9"),
        (duplicate(submission(), "middle", WRONG), "`middle` of cell 3"),
        (add(submission(), "middle = middle(np.ones(2))", "middle_visible"), "`middle` of cell 3"),
        (
            add(
                add(submission("return half(X.sum())"), "def half(s): return s", "middle"),
                "def half(s): return s / 2",
            ),
            "`half` of cell 10",
        ),
    ],
)
def test_a_definition_that_would_earn_more_is_a_doubt(notebook, rival):
    points, _, doubts = said(scored(notebook))
    assert points == 7 and f"Task middle would earn 3 more with the {rival}" in doubts


@pytest.mark.parametrize(("ahead", "doubted"), [(1, True), (None, True), (0, False)])
def test_a_syntax_error_is_a_doubt_unless_her_python_had_it_too(ahead, doubted):
    notebook = edited(submission(), "middle", NEWER)
    if ahead is not None:
        notebook.metadata.language_info = {"version": f"3.{sys.version_info.minor + ahead}.1"}
    report = scored(notebook)
    assert report.score == 7 and "syntax error" in report.tasks[0].hint
    assert ("It may use newer syntax" in said(report)[2]) == doubted


@pytest.mark.parametrize("fatal", ["while n: pass", "n = __import__('os')._exit(n)"])
def test_work_that_is_cut_short_is_a_doubt_only_if_points_are_lost(fatal):
    def after(start):
        cell = f"n = {start}\nif True:\n    n = 2\n    {fatal}"
        return said(scored(add(submission("return X.sum() / n"), cell, "middle"), seconds=0.3))

    points, notes, doubts = after(2)
    assert (points, doubts) == (10, "") and "Cell 3 was cut short at `if True:`" in notes
    points, notes, doubts = after(1)
    assert (points, notes) == (7, "") and "Cell 3 was cut short" in doubts


def test_running_out_of_time_is_a_doubt_only_for_an_answer_that_looks_right():
    assert said(scored(submission("while True: pass"), seconds=0.3)) == (7, "", "")
    slow = submission("while X[-1] > 9: pass\n    return X.mean()")
    points, _, doubts = said(scored(slow, seconds=0.3))
    assert points == 8 and "ran out of time" in doubts


def test_a_plot_that_the_grader_cannot_imitate_is_a_doubt():
    body = "import matplotlib.pyplot as plt; [1, 2][plt.gcf().number]; return X.mean()"
    assert "the grader only imitates" in said(scored(submission(body)))[2]
    assert not scored(submission("import matplotlib.pyplot as p\n    p.plot(X)\n    X[9]")).doubts


def test_a_value_that_a_stand_in_made_up_is_a_doubt_if_points_are_lost():
    looped = "import matplotlib.pyplot as p\n    return X.sum() / len([*p.gca().get_xticks(), 1])"
    assert "the grader only imitates" in said(scored(submission(looped)))[2]
    for made in "n = float(pd.Series([2])[0])", "for n in pd.Series([2]): pass":
        notebook = add(submission("return X.sum() / n"), f"import pandas as pd\n{made}", "middle")
        points, _, doubts = said(scored(notebook))
        assert points == 7 and "from cell 3. That uses a library which the grader lacks" in doubts


@pytest.mark.parametrize(("first_count", "at_stake"), [(1, True), (40, False)])
def test_a_test_that_passed_on_her_screen_and_fails_here_is_mentioned(first_count, at_stake):
    notebook = submission("return np.load('mine.npy')")
    for count, cell in enumerate(notebook.cells[1:], first_count):
        cell.execution_count = count
    toy.find(notebook, "middle_visible").outputs = [new_output("stream", text="✓ small\n")]
    _, notes, doubts = said(scored(notebook))
    assert "A test of task middle passed" in (doubts if at_stake else notes)
    assert not (notes if at_stake else doubts)
