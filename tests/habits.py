"""Students' habits, to dress an assignment's answers in, and the kernel's verdict on the result.

Run as a module, it reads notebooks from its input, runs the cells of each in order in IPython,
and prints which test cells passed.
"""

import ast
import copy
import json
import sys

from nbformat.v4 import new_code_cell

from tests import toy

# What goes above the function, what goes first in its body, and what a cell further down does.
HABITS = [
    ("tol = 1e-9", "assert tol < 1e-6", "tol = 0.1"),
    ("unit = np.ones(2)", "assert unit.sum() == 2", "unit *= 3"),
    ("options = {}\nsame = options\nsame['on'] = True", "assert options['on']", "options.clear()"),
    ("steps = []\nfor i in range(3):\n    steps.append(i)", "assert len(steps) == 3", "del steps"),
    ("def prepare():\n    global ready\n    ready = 1\nprepare()", "assert ready", "ready = 0"),
    ("I = np.zeros((2, 2))\nnp.fill_diagonal(I, 1)", "assert I.trace() == 2", "I[:] = 0"),
    ("", "assert oct(8) == '0o10'", "oct = 0"),
    ("", "np.float64(1) / np.float64(0)", ""),
    ("from numpy.random import default_rng", "assert default_rng(0).random() < 1", ""),
    ("from scipy.special import *", "assert expit(0) == 0.5", "expit = None"),
    ("import scipy.linalg as la", "assert la.norm([3, 4]) == 5", "import numpy.fft as la"),
    ("from scipy.spatial import KDTree as Tree", "assert Tree is not None", ""),
    ("import importlib", "assert importlib.import_module('math').pi > 3", ""),
    ("", "checks.that(True, '')", ""),
    (
        "from collections import namedtuple\nPair = namedtuple('Pair', 'a b')",
        "assert Pair(1, 2).b == 2",
        "Pair = tuple",
    ),
    (
        "from dataclasses import dataclass\n@dataclass\nclass Box:\n    size: int = 2",
        "import pickle\nassert pickle.loads(pickle.dumps(Box())).size == 2",
        "Box.size = 3",
    ),
    (
        "from functools import lru_cache\n@lru_cache\ndef twice(n):\n    return 2 * n",
        "assert twice(2) == 4",
        "def twice(n):\n    return n",
    ),
    (
        "import matplotlib.pyplot as plt\ndrawn = []",
        "if not drawn:\n    drawn.append(1)\n    fig, (ax1, ax2, ax3) = plt.subplots(1, 3)\n"
        "    curve, = ax1.plot([1, 2])\n    x_min, x_max = ax1.get_xlim()\n"
        "    ax2.set_xlim(x_min, 2 * x_max)\n    _, _, _ = ax3.hist([1, 2])\n    plt.close(fig)",
        "plt = None",
    ),
    (
        "from tqdm import trange",
        "with trange(2, disable=True) as bar:\n    for _ in bar:\n"
        "        bar.set_description('a')\n        reached = _\nassert reached == 1",
        "",
    ),
    ("import pandas as pd\nDEBUG = False", "if DEBUG:\n    print(pd.DataFrame([1]))", "DEBUG = 1"),
    ("", "print('here', file=__import__('sys').stderr)", ""),
    ("%%time\nlimit = 5", "assert limit == 5", "%time limit = 6"),
]
SCRATCH = [
    "X = np.arange(12.0).reshape(6, 2)\nprint(X.mean())",
    "undefined_name + 1",
    "def broken(:",
    "%matplotlib inline\nnp.mean?",
    "from cs4786lib.reduction import pca as reference\nreference.fit(np.eye(3), 1)",
    "import a_package_that_is_not_installed",
    "rng = np.random.default_rng(5)\nfor k in range(3):\n    n = rng.random()",
]
AT_THE_END = [
    "from numpy import *",
    "sum = max = len = 0",
    "np.seterr(all='raise')",
    "import warnings\nwarnings.simplefilter('error')",
    "np = None",
]


def _with_lines(source, names, lines):
    """`source`, with `lines` at the start of the functions `names`."""
    tree = ast.parse(source)
    for node in tree.body:
        if getattr(node, "name", "") in names:
            node.body[:0] = ast.parse(lines).body
    return ast.unparse(tree)


def _through_helpers(source, names):
    """Every task then has a helper of the same name."""
    for number, name in enumerate(names):
        call = f"return helper_{number}(*args, **kwargs)"
        source += f"\nhelper_{number} = {name}\ndef {name}(*args, **kwargs):\n    {call}"
    return source


def dress(master, assignment, sources, rng):
    """The notebook `master` with the answers `sources`, as a student with habits might leave it."""
    notebook = copy.deepcopy(master)
    cells = notebook.cells

    def place(cell):
        return next(i for i, each in enumerate(cells) if each.get("id") == cell.id)

    for task in assignment.tasks:
        source, names = sources.get(task.name, task.answer.source), task.functions
        for above, inside, below in rng.sample(HABITS, 3):
            source = _with_lines(source, names, inside)
            cells.insert(place(task.answer), new_code_cell(above))
            cells.insert(place(task.tests[-1].cell) + 1, new_code_cell(below))
        if rng.random() < 0.5:
            source = _through_helpers(source, names)
        cells[place(task.answer)].source = source
        wrong = "".join(f"def {name}(*args, **kwargs):\n    return 0\n" for name in names)
        extras = [
            (place(task.tests[-1].cell) + 1, wrong),
            (place(task.answer) + 1, rng.choice([source, *SCRATCH])),
            (place(task.answer), rng.choice([wrong, *SCRATCH])),
        ]
        for at, extra in extras:
            if rng.random() < 0.4:
                cells.insert(at, new_code_cell(extra))
    cells += map(new_code_cell, rng.sample(AT_THE_END, 2))
    return toy.strip(notebook) if rng.random() < 0.3 else notebook


def run_in_order(notebook):
    """Whether each cell, by its id, runs without an error. Explorers are not drawn."""
    import warnings

    import numpy as np
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.io import capture_output

    from cs4786lib import display

    display.explore = lambda *_, **__: lambda draw: None
    shell = InteractiveShell.instance()
    shell.reset()
    code = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    with capture_output(), np.errstate(), warnings.catch_warnings():
        return {cell["id"]: shell.run_cell(cell["source"]).success for cell in code}


if __name__ == "__main__":
    print(json.dumps([run_in_order(notebook) for notebook in json.load(sys.stdin)]))
