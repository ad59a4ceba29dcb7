"""Grading a class with feedback, beside plain nbgrader on the same submissions."""

import csv
import dataclasses
import io
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

from benchmarks.report import Report
from benchmarks.timing import duration
from cs4786lib.course.layout import Course
from cs4786lib.course.nbgrader_settings import put_scripts_on_path
from cs4786lib.grading.threads import ONE_THREAD
from tests import answers

NAME = "hw01_pca"


@dataclasses.dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    peak: int = 0
    output: str = ""

    def add(self, folder: Path, *arguments: str) -> None:
        """Run a Python module, and count its children's CPU time too."""
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        with tempfile.TemporaryFile("w+") as log:
            command = [sys.executable, "-m", *arguments]
            process = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
            while process.poll() is None:
                try:
                    self.peak = max(self.peak, process.memory_info().rss)
                    process.wait(0.25)
                except psutil.Error:
                    continue
            log.seek(0)
            self.output = log.read()
        if process.returncode:
            raise RuntimeError(self.output[-2000:])
        self.wall += time.perf_counter() - start
        self.cpu += sum(os.times()[2:4]) - cpu


def make_class(course: Course, folder: Path, size: int) -> None:
    """Each student gets each task right, wrong in one of the known ways, or leaves it."""
    assignment, wrong, _ = answers.load(course.masters[NAME])
    release, rng = course.released[NAME].read_text("utf-8"), random.Random(0)
    notebook = nbformat.reads(release, as_version=4)
    cells = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell for cell in notebook.cells}
    stubs = {task.name: cells[task.name].source for task in assignment.tasks}
    for student in range(size):
        for task in assignment.tasks:
            slip = rng.choice([each for each in wrong if each.task == task.name])
            options = [task.answer.source, slip.source(assignment), stubs[task.name]]
            (source,) = rng.choices(options, [70, 22, 8])
            cells[task.name].source = re.sub(r" *### .*\n?", "", source) + f"\n# student {student}"
        path = folder / f"s{student:04}" / NAME / f"{NAME}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(nbformat.v4.writes_json(notebook), "utf-8")


def ours(course: Course, folder: Path) -> tuple[Cost, dict[str, float]]:
    cost, work = Cost(), ["--work", str(folder / "work")]
    cost.add(course.root, "cs4786lib", "grade", NAME, str(folder / "submitted"), *work)
    # The system does not credit a sandbox's CPU time to us, so the grader measures it.
    cost.cpu += float(re.findall(r"their code took ([\d.]+) s", cost.output)[0])
    exported = subprocess.check_output([sys.executable, "-m", "cs4786lib", "export", *work])
    rows = csv.DictReader(io.StringIO(exported.decode()))
    return cost, {row["student"]: float(row["score"]) for row in rows}


def small_runs(course: Course, folder: Path) -> str:
    """Time the commands whose cost is mostly fixed, once the class in `folder` has been graded."""
    shutil.copytree(folder / "submitted" / "s0000", folder / "late" / "latecomer")
    copy = shutil.copytree(course.masters[NAME].parent, folder / "clone" / "solutions" / NAME)
    shutil.copytree(course.root / "lectures", clone := copy.parents[1] / "lectures")
    commands: dict[str, tuple[Path, *tuple[str | Path, ...]]] = {
        "One late submission": (
            course.root,
            "grade",
            NAME,
            folder / "late",
            "--work",
            folder / "work",
        ),
        "`release`": (clone, "release", NAME),
        "`handout`": (course.root, "handout", folder / "handout"),
    }
    times = []
    for label, (place, *arguments) in commands.items():
        (cost := Cost()).add(place, "cs4786lib", *map(str, arguments))
        times.append(f"{label}: {duration(cost.wall)}.")
    return " ".join(times)


def plain(course: Course, folder: Path) -> tuple[Cost, dict[str, float]]:
    put_scripts_on_path()
    shutil.copytree(course.masters[NAME].parent, folder / "source" / NAME)
    Cost().add(folder, "nbgrader", "generate_assignment", NAME)
    cost = Cost()
    cost.add(folder, "nbgrader", "autograde", NAME)
    cost.add(folder, "nbgrader", "generate_feedback", NAME)
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
        return cost, {each.student_id: each.score for each in book.assignment_submissions(NAME)}


def run(course: Course, sizes: tuple[int, ...]) -> Report:
    """Plain nbgrader grades only the first of the `sizes`, as it is slow."""
    os.environ.update(ONE_THREAD)
    rows, summary = [], ""
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            make_class(course, Path(name, "submitted"), size)
            results = {"`cs4786 grade`": ours(course, Path(name))}
            if size == sizes[0]:
                small = small_runs(course, Path(name))
                results["plain nbgrader"] = plain(course, Path(name))
                (fast, mine), (slow, theirs) = results.values()
                summary = (
                    f"Ratios at {size}: {slow.cpu / fast.cpu:.1f} in CPU, "
                    f"{slow.wall / fast.wall:.1f} in wall time. Scores are equal for "
                    f"{sum(mine[s] == theirs[s] for s in theirs)} of {len(theirs)} students. "
                    + small
                )
        for grader, (cost, _) in results.items():
            times = map(duration, (cost.wall, cost.cpu, cost.wall / size))
            rows.append([grader, f"{size:,}", *times, f"{cost.peak / 1e6:.0f} MB"])
    header = ["Grader", "Class", "Wall", "CPU", "Wall for each", "Coordinator's peak memory"]
    return Report(header, rows, summary)
