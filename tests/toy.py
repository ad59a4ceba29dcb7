"""A tiny assignment, quick to grade, and ways to make submissions of it."""

import copy

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cs4786lib.course import release

HIDDEN_INPUT = "271828"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def cell(name, source, *, points=None, answer=False):
    marks = {"grade_id": name, "schema_version": 3, "task": False}
    marks |= {"grade": points is not None, "solution": answer, "locked": not answer}
    marks |= {} if points is None else {"points": points}
    return new_code_cell(source, id=name, metadata={"nbgrader": marks})


def answer(name, head, body):
    return cell(
        name, f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION", answer=True
    )


def visible(name, check, points):
    source = f"@checks.test\ndef small({name}):\n    {check}"
    return cell(f"{name}_visible", source, points=points)


def hidden(name, check, points):
    source = f"@checks.test\ndef secret({name}):\n    {check}"
    source = f"# Hidden.\n### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"
    return cell(f"{name}_hidden", source, points=points)


def master():
    cells = [
        new_markdown_cell("# Toy", id="title"),
        cell("setup", "import numpy as np\n\nfrom cs4786lib import checks"),
        answer("middle", "def middle(X):", "return np.add.reduce(X, axis=0) / len(X)"),
        visible("middle", "checks.close(middle(np.array([1.0, 3.0])), 2, 'Average them.')", 1),
        hidden(
            "middle", f"checks.close(middle(np.array([0, {HIDDEN_INPUT}])), 135914, 'Again.')", 2
        ),
        answer("double", "def double(x):", "return x + x"),
        visible("double", "checks.close(double(2), 4, 'Twice.')", 3),
        hidden("double", "checks.close(double(5), 10, 'Not the square.')", 4),
    ]
    return new_notebook(cells=cells, metadata=KERNEL)


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes_json(notebook), "utf-8")
    return path


def make_course(root):
    """A course that holds the toy assignment alone. Returns the master's path."""
    welcome = new_notebook(cells=[new_markdown_cell("# Welcome")], metadata=KERNEL)
    save(welcome, root / "lectures/00_welcome.ipynb")
    path = save(master(), root / "solutions/hw00_toy/hw00_toy.ipynb")
    (root / "assignments/hw00_toy").mkdir(parents=True)
    (root / "assignments/hw00_toy/hw00_toy.ipynb").write_bytes(release.generate(path))
    return path


def find(notebook, name):
    return next(cell for cell in notebook.cells if cell.get("id") == name)


def submission(middle="return X.mean(axis=0)", double="return 2 * x"):
    """The notebook as a student would hand it in, with these bodies for the two functions."""
    notebook = master()
    find(notebook, "middle").source = f"def middle(X):\n    {middle}"
    find(notebook, "double").source = f"def double(x):\n    {double}"
    for name in "middle_hidden", "double_hidden":
        find(notebook, name).source = "# Hidden."
    return notebook


def add(notebook, source, before=None):
    """Add a cell of the student's own, at the end or above the cell called `before`."""
    place = notebook.cells.index(find(notebook, before)) if before else len(notebook.cells)
    notebook.cells.insert(place, new_code_cell(source))
    return notebook


def duplicate(notebook, name, source=None):
    original = find(notebook, name)
    twin = copy.deepcopy(original)
    twin.source = source or twin.source
    notebook.cells.insert(notebook.cells.index(original) + 1, twin)
    return notebook


def remove(notebook, *names):
    notebook.cells = [cell for cell in notebook.cells if cell.get("id") not in names]
    return notebook


def strip(notebook, ids=False):
    """As Colab or VS Code may save it."""
    notebook.metadata = {"colab": {}}
    for each in notebook.cells:
        each.metadata = {}
        if ids:
            del each["id"]
    return notebook
