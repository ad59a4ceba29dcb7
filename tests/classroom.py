"""A class that takes the toy assignment, and its instructor's commands."""

import contextlib
import csv
import io
import subprocess
import sys
import zipfile
from concurrent.futures import Executor, Future

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.api import Gradebook

from cs4786lib.course.cli import main
from cs4786lib.grading import sandbox
from cs4786lib.grading.classroom import job, workers
from tests import toy
from tests.paths import ROOT

NAME = "hw00_toy"
CS4786 = [sys.executable, "-m", "cs4786lib"]


def require_sandbox():
    works = sandbox.available() and not subprocess.call(
        sandbox.confined(False), stdin=subprocess.DEVNULL
    )
    if not works:
        pytest.skip("bubblewrap cannot run here")


def as_bytes(content):
    return content if isinstance(content, bytes) else nbformat.v4.writes_json(content).encode()


def with_essay(notebook, text="### BEGIN SOLUTION\nBecause.\n### END SOLUTION"):
    essay = toy.cell("why", text, points=5, answer=True)
    notebook.cells.append(nbformat.v4.new_markdown_cell(text, id="why", metadata=essay.metadata))
    return notebook


class InThisProcess(Executor):
    def submit(self, function, *arguments):
        future = Future()
        future.set_result(function(*arguments))
        return future


REPORTS = {}


def make_quick(patch):
    """Grade without workers, and score each notebook's code once however often it is handed in."""
    require_sandbox()
    score = job._score

    def remembered(task, notebook):
        model = tuple(c.source for c in job.parse(task.name, task.master).notebook.code)
        key = task.digest, model, tuple(cell.source for cell in notebook.code)
        if key not in REPORTS:
            REPORTS[key] = score(task, notebook)
        return REPORTS[key]

    patch.setattr(job, "_score", remembered)
    patch.setattr(workers, "local", lambda _: contextlib.nullcontext((InThisProcess(), 1)))


def reweighed(cell, points):
    master = toy.master()
    toy.find(master, cell).metadata.nbgrader.points = points
    return master


class Classroom:
    def __init__(self, root):
        self.root, self.work = root, root / "work"
        self.master = toy.make_course(root)
        self.blank = (root / "assignments" / NAME / f"{NAME}.ipynb").read_bytes()
        (root / "nbgrader_config.py").write_bytes((ROOT / "nbgrader_config.py").read_bytes())

    def zip(self, contents, name="submissions.zip", day=1):
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for path, content in contents.items():
                archive.writestr(zipfile.ZipInfo(path, (2027, 2, day, 9, 0, 0)), as_bytes(content))
        return self.root / name

    def run(self, *arguments, code=0):
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.root / "lectures")  # any folder of the clone will do
            patch.setenv("COLUMNS", "200")
            result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    def grade(self, contents=None, *options, code=0):
        source = [self.zip(contents)] if contents else []
        return self.run("grade", NAME, *source, *options, code=code).output

    def rows(self, *options):
        text = self.run("export", *options).stdout
        return {row["student"]: row for row in csv.DictReader(io.StringIO(text))}

    def scores(self, *options):
        return {student: row["score"] for student, row in self.rows(*options).items()}

    def feedback(self, student):
        return (self.work / "feedback" / student / NAME / f"{NAME}.html").read_text("utf-8")

    def mark(self, student, cell, score, extra=None):
        """As Formgrader does."""
        with self.gradebook() as book:
            grade = book.find_grade(cell, NAME, NAME, student)
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
            book.db.commit()

    def comment(self, student, cell, text):
        with self.gradebook() as book:
            book.find_comment(cell, NAME, NAME, student).manual_comment = text
            book.db.commit()

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.work / 'gradebook.db'}", "cs4786")
