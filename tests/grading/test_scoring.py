"""Scoring notebooks as students really hand them in."""

# ruff: noqa: E501 - each submission stays on one line

import pytest

from cs4786lib.checks import failure
from cs4786lib.grading import process, sandbox
from cs4786lib.grading.assignment import Assignment
from tests import answers, toy
from tests.grading.submissions import TOY, edited, parsed, scored
from tests.toy import add, duplicate, remove, strip, submission

STUB = "def middle(X):\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def reversed_cells(notebook):
    notebook.cells.reverse()
    return notebook


SCRATCH = "X = 5\nmiddle = middle(np.ones(3))\nnp = None\n1 / 0\ninput()\nexit()\ndef late(): pass"
MADE = "from cs4786lib.numerics.scaling import standardize\nn = len(standardize([[1], [2]]))"
DEEP = "down = lambda n: n and down(n - 1); return X.mean() + down(2000)"
ACCIDENTS = {
    "duplicated answer": duplicate(submission(), "middle"),
    "duplicated test": duplicate(submission(), "middle_visible"),
    "answer, then a copy of the stub": duplicate(submission(), "middle", STUB),
    "wrong answer, then a right copy": duplicate(
        submission("return 0"), "middle", "def middle(X):\n    return X.mean()"
    ),
    "right answer in an added cell": add(
        submission("return 0"), "def middle(X):\n    return X.mean()", "middle_visible"
    ),
    "experiment below the tests": add(submission(), "def middle(X):\n    return 0"),
    "warning and stderr": submission(
        "import sys; np.log(0); print('.', file=sys.stderr); return X.mean()"
    ),
    "progress bar": submission("from tqdm import tqdm; return sum(x for x in tqdm(X)) / len(X)"),
    "plots while it works": submission(
        "import matplotlib.pyplot as plt; f, ax = plt.subplots(); ax.plot(X); return X.mean()"
    ),
    "deleted cells": remove(submission(), "setup", "middle_visible", "double_hidden"),
    "moved cells": reversed_cells(submission()),
    "import added to the setup cell": edited(
        submission("return fmean(X)"), "setup", "from statistics import fmean"
    ),
    "no metadata": strip(submission()),
    "no metadata or ids": strip(submission(), ids=True),
    "helper in an added cell": add(
        submission("return half(X.sum())"),
        "import pandas\nundefined\ndef half(s):\n    return s / 2",
    ),
    "scratch work": add(submission(), SCRATCH),
    "magics": add(
        submission("return mean(X)"), "%%time\n%pip install sklearn\n!ls\nmean = np.mean"
    ),
    "syntax error in scratch": add(submission(), "def broken(:"),
    "scratch that ends the process": add(submission(), "import os\nos._exit(1)"),
    "unused import of the reference": add(submission(), "from cs4786lib.reduction import pca"),
    "helper defined only further down": add(
        add(submission("return half(X.sum())"), "def half(s):\n    return s * HALF"),
        "sum = 0\nHALF = 0.5\nnp = None",
    ),
    "constant made by a helper further down": add(
        add(submission("return X.sum() * HALF"), "HALF = invert(2)", "middle"),
        "def invert(n):\n    return 1 / n",
    ),
    "table filled further down": add(
        submission("return X.sum() / table['n']"), "table = {}\ntable['n'] = 2"
    ),
    "star import further down": add(submission("return max(mean(X), 0)"), "from numpy import *"),
    "change between a visible test and its hidden one": add(
        add(submission("return X.sum() / n"), "n = 2", "middle"), "n = 3", "middle_hidden"
    ),
    "a setting above, and another below": add(
        add(submission(DEEP), "import sys\nsys.setrecursionlimit(5000)", "middle"),
        "sys.setrecursionlimit(100)",
    ),
    "a loop over axes that does the work": submission(
        "import matplotlib.pyplot as plt; from cs4786lib.display import plots\n"
        "    pairs = zip(plt.subplots(ncols=2)[1].flat, plots.axes(2), X, strict=True)\n"
        "    return sum(x for _, _, x in pairs) / 2"
    ),
    "a loop over colors that does the work": submission(
        "import matplotlib.pyplot as plt; colors = plt.cm.viridis(np.linspace(0, 1, 3))\n"
        "    return sum(x for x, _ in zip([0, *X], colors, strict=True)) / 2"
    ),
    "a progress bar that counts": submission(
        "from tqdm import tqdm; from tqdm.contrib.itertools import product; bar = tqdm(total=2)\n"
        "    while bar.n < 2: bar.update()\n"
        "    return sum(x for x, _ in product(X, [1])) / bar.n"
    ),
    "pylab": add(submission("plot(X); return mean(X) * norm([1])"), "%pylab inline", "middle"),
    "other progress bars": submission(
        "from rich.progress import track; import tqdm.auto as t\n"
        "    with t.tqdm(total=2) as bar: bar.update(1)\n"
        "    return sum(track(t.tqdm(iterable=X))) / 2"
    ),
    "a table that is only printed": submission(
        "import pandas as pd; table = pd.DataFrame(X); print(f'{table.mean():.2f}'); return X.mean()"
    ),
    "a dataset": submission(
        "from cs4786lib import datasets; return X.sum() / datasets.faithful().X.shape[1]"
    ),
    "threads and processes": add(
        submission(
            "import concurrent.futures as f\n"
            "    with f.ThreadPoolExecutor(2) as a, f.ProcessPoolExecutor(1, FORK) as b:\n"
            "        return sum(b.map(half, a.map(float, X)))"
        ),
        "import multiprocessing\nFORK = multiprocessing.get_context('fork')\ndef half(x): return x / 2",
        "middle",
    ),
    "prints 200 MB": submission("[print('x' * 10**6) for _ in range(100)]; return X.mean()"),
}


@pytest.mark.parametrize("accident", ACCIDENTS)
def test_accidents_cost_nothing(accident):
    report = scored(ACCIDENTS[accident])
    assert report.score == 10, [task.hint for task in report.tasks]
    assert not report.doubts


def test_slow_scratch_work_costs_nothing_and_is_not_even_run(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: False)
    notebook = submission("return X.sum() / sizes[0]", "return x * x")
    add(notebook, f"open({str(tmp_path / 'ran')!r}, 'w')\nwhile True: pass", "middle")
    report = scored(add(notebook, "sizes = np.array([2])", "middle"))
    assert (report.score, report.notes, report.doubts) == (6, [], [])
    assert not (tmp_path / "ran").exists()


def test_an_answer_may_use_what_a_figure_cell_imports_or_sets():
    figure = toy.cell("figure", "import functools\nfrom cs4786lib.display import plots\n" + MADE)
    figure.metadata.tags = ["display"]
    master = toy.master()
    master.cells.insert(2, figure)
    notebook = submission("plots.points(plots.axes(), X); return functools.reduce(np.add, X) / n")
    assert scored(notebook, Assignment.of(parsed(master))).score == 10  # although she deleted it
    notebook.cells.insert(2, figure)
    assert scored(notebook, Assignment.of(parsed(master))).score == 10


def test_a_name_that_is_missing_is_given_with_its_cause():
    def hint(cell):
        return scored(add(submission("return half(X.sum())"), cell, "middle")).tasks[0].hint

    assert "`half` is not defined: check its spelling" in hint("")
    assert "cell 3 has a syntax error at `def half(s)`" in hint("def half(s)\n    return s / 2")
    assert "`half` could not be defined. Your code raised OSError" in hint("half = open(99)")


def test_only_the_code_of_a_test_opens_the_library():
    master = toy.master()
    toy.find(master, "middle_visible").source += "  # no library=True here"
    assert not Assignment.of(parsed(master)).allows_library


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ("while True: pass", "ran out of time"),
        ("import os; os._exit(0)", "ended or crashed"),
        ("import ctypes; ctypes.string_at(0)", "ended or crashed"),
        ("exit()", "SystemExit"),
        ("return np.ones(10**10)", "MemoryError"),
        ("return np.zeros(10**7)", "over 64 MB"),
        ("return X.mean(", "syntax error at `return X.mean(`"),
        ("return X[5]", "IndexError at `return X[5]`"),
        ("X.mean()", "forget `return`"),
        ("return object()", "plain data"),
        ("return 'two'", "Return numbers"),
        ("X[0] = 0; return 2", "changed one of its arguments"),
    ],
)
def test_a_broken_function_costs_its_own_task(body, hint):
    first, second = scored(submission(body), seconds=0.4 if "while" in body else 5).tasks
    assert (first.score, second.score) == (0, 7)
    assert hint in first.hint


BORROWED = {
    "from cs4786lib.numerics.scaling import center\ndef middle(X): return center(X[:, None])[1][0]": "the reference library",
    "def middle(X):\n from cs4786lib.numerics import scaling\n return scaling.center(X[:, None])[1][0]": "the reference library",
    "import cs4786lib.numerics.scaling\ndef h(X): return cs4786lib.numerics.scaling.center(X)\ndef middle(X): return h(X[:, None])[1][0]": "the reference library",
    "from cs4786lib.numerics.scaling import *\ndef middle(X): return center(X[:, None])[1][0]": "the reference library",
    "from sklearn.cluster import KMeans\nm = KMeans(1)\ndef middle(X): return m.fit(X[:, None]).cluster_centers_[0, 0]": "uses sklearn",
    "def middle(X):\n try:\n  import sklearn\n  return sklearn.utils.as_float_array(X).mean()\n except Exception: return X.mean()": "uses sklearn",
    "import scipy\ndef middle(X): return scipy.cluster.vq.kmeans(X * 1.0, 1)[0][0]": "uses scipy.cluster",
    "def middle(X): return __import__('sklearn') and X.mean()": "uses sklearn",
    "from importlib import import_module\ndef middle(X): return import_module('sklearn') and X.mean()": "uses sklearn",
    "import pandas as pd\ndef middle(X):\n table = pd.Series(X)\n print(table)\n return table.mean()": "uses pandas",
}  # fmt: skip


@pytest.mark.parametrize("source", BORROWED)
def test_a_borrowed_answer_scores_0_and_is_told_why_in_kernel_and_grader(source):
    if "sklearn" in source:
        pytest.importorskip("sklearn")
    apart = scored(edited(submission(), "middle", source)).tasks
    here = answers.score_here(TOY, source, TOY.tasks)
    for first, second in apart, here:
        assert (first.score, second.score) == (0, 7)
        assert BORROWED[source] in first.hint


def test_an_endless_loop_is_stopped_in_the_kernel_too(monkeypatch):
    monkeypatch.setattr(failure, "CPU_SECONDS", 0.1)
    source = "def middle(X):\n    while True:\n        try: X + 1\n        except Exception: pass"
    first, second = answers.score_here(TOY, source, TOY.tasks)
    assert "ran out of time" in first.hint and second.score == 7


def test_a_process_that_waits_for_a_core_is_not_timed_out(monkeypatch):
    """On a busy machine it gains no CPU time, but is ready to run. A sleeper is not."""
    monkeypatch.setattr(process, "WAITING_PER_CPU_SECOND", 0.04)
    monkeypatch.setattr(process.Process, "cpu_seconds", 0.0)
    busy = "import time; end = time.time() + 0.7\n    while time.time() < end: pass\n    return X.mean()"
    assert scored(submission(busy)).score == 10
    assert "ran out of time" in scored(submission("import time; time.sleep(60)")).tasks[0].hint


def test_waiting_is_not_counted_as_work():
    assert (
        scored(submission("import time; time.sleep(0.6); return X.mean()"), seconds=0.5).score == 10
    )


CROSSING = """
@checks.test
def crossing(middle):
    rng, twin, seen = np.random.default_rng(1), np.random.default_rng(1), []

    def step(x, rng, box):
        seen.append(x)
        box.append("changed")
        if x < 0:
            raise ValueError("negative")
        return x + rng.random()

    data = {"a": (1, 2.5, None), (3, 4): {5}, "b": np.arange(6).reshape(2, 3).T, "c": np.float32(2)}
    first, second, box, echo = middle(rng, step, data=data)
    assert first == twin.random() and second == 1 + twin.random() and rng.random() == twin.random()
    assert seen == [1, -1] and box == ["changed", "changed", "negative"]
    assert repr(echo["b"].tolist()) == repr(data["b"].tolist()) and type(echo["c"]) is np.float32
    assert echo["a"] == (1, 2.5, None) and echo[3, 4] == {5}
    checks.raises(ValueError, lambda: middle(rng, lambda *_: np.linalg.inv([[0]]), {}), "raise")
"""
CALLER = """
def middle(rng, step, data):
    box = []
    first, second = rng.random(), step(1, rng, box)
    try:
        step(-1, rng, box)
    except ValueError as error:
        box.append(str(error))
    return first, second, box, data
"""


def test_a_call_across_processes_behaves_as_in_one():
    assignment = Assignment.of(parsed(edited(toy.master(), "middle_visible", CROSSING)))
    (here,) = answers.score_here(assignment, CALLER, assignment.tasks[:1])
    apart = scored(edited(submission(), "middle", CALLER), assignment).tasks[0]
    assert here.verdicts[0].passed, here.verdicts[0]
    assert apart.verdicts[0].passed, apart.verdicts[0]


@pytest.mark.parametrize(
    "body",
    [
        "assert X[-1] < 9, X; return X.mean()",
        "return X.mean() if X[-1] < 9 else X",
        "\n    if X[-1] > 9: raise type(f'E{X[-1]}', (Exception,), {})()\n    return X.mean()",
        "\n    import sys\n    if X[-1] > 9: raise sys.modules['cs4786lib.checks.failure'].Failure(str(X))\n    return 2",
    ],
)  # fmt: skip
def test_a_hidden_tests_input_is_never_reported(body):
    report = scored(submission(body))
    assert report.score == 8
    assert toy.HIDDEN_INPUT not in repr(report)


@pytest.mark.parametrize(
    "carry",
    [
        "raise NameError(f\"name 'n{sys.kept}' is not defined\")",
        "return sys.kept",
        "sys.modules['cs4786lib.checks.borrowing'].names_used = lambda *_: {f'n{sys.kept}'}",
    ],
)
def test_a_hidden_input_is_not_carried_into_another_tasks_report(carry):
    keep = "import sys; sys.kept = int(X[-1]); return X.mean()"
    notebook = submission(keep, f"import sys; {carry}")
    report = scored(add(notebook, "def double(x):\n    import sys; return sys.kept"))
    assert report.score == 3 and toy.HIDDEN_INPUT not in repr(report)


def test_without_bubblewrap_the_scores_are_the_same(monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: False)
    assert scored(submission(double="return x * x")).score == 6


def test_a_sandbox_that_cannot_start_does_not_stop_a_check(monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: True)
    monkeypatch.setattr(
        sandbox, "confined", lambda library: [*sandbox.unconfined()[:1], "-c", "exit(1)"]
    )
    assert scored(submission()).score == 10
