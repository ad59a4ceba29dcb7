"""Holds notebooks to more than nbval does, in the same single execution."""

import re
from collections import defaultdict

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile, NbCellError

from cs4786lib.grading.assignment import has_code
from tests.notebooks import measures
from tests.paths import ROOT

SWEEP = f"""\
import sys
sys.path.insert(0, {str(ROOT)!r})
from tests import sweep
sweep.sweep_all(unanswered={{unanswered}})
"""


def is_release(node):
    return node.path.is_relative_to(ROOT / "assignments")


def with_second_try(start_kernel):
    """Jupyter picks a kernel's ports before it binds them, so another process can take one."""

    def setup():
        try:
            start_kernel()
        except RuntimeError:
            start_kernel()

    return setup


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """After a notebook's last cell, move every explorer's controls, and run its text's snippets."""
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        collector.setup = with_second_try(collector.setup)
        added = {"sweep": SWEEP.replace("{unanswered}", str(is_release(collector)))}
        added |= {f"snippet {n}": code for n, code in enumerate(measures.snippets(collector.nb), 1)}
        for name, code in added.items():
            cell, number = nbformat.v4.new_code_cell(code), len(report.result)
            report.result.append(
                IPyNbCell.from_parent(
                    collector, name=name, cell_num=number, cell=cell, options=defaultdict(bool)
                )
            )
    return report


def complain(item, message):
    raise NbCellError(item.cell_num, message, item.cell.source)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if not isinstance(item, IPyNbCell):
        return (yield)
    is_test = item.cell.metadata.get("nbgrader", {}).get("grade")
    must_fail = is_release(item) and is_test and has_code(item.cell.source)
    try:
        yield
    except NbCellError:
        errors = [out.ename for out in item.test_outputs or () if out.output_type == "error"]
        if must_fail and errors == ["NotAnswered"]:
            return None
        if item.name.startswith("snippet") and errors == ["ModuleNotFoundError"]:
            pytest.skip(item.test_outputs[-1].evalue)  # a peer is missing; `skips` judges that
        raise
    if must_fail:
        complain(item, "This test passes although its task is unanswered.")
    for output in item.test_outputs:
        if output.get("name") == "stderr":
            complain(item, f"The cell warns:\n{output.text}")
        if output.output_type == "execute_result":
            text = output.data.get("text/plain", "")
            if is_test or re.search(r"<matplotlib|<Axes|^\[?Text\(|np\.(float|int)\d+\(", text):
                complain(item, f"The cell leaves a stray value: {text[:80]}")
    return None
