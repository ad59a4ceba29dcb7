"""Random terms on Canvas, played against a model of what the grades should be."""

import contextlib
import csv
import os
import random
import re
import sqlite3
import sys
from dataclasses import dataclass, field

import pytest

from cs4786lib.course.cli import main
from tests import toy
from tests.classroom import NAME, Classroom, make_quick, reweighed

SEEDS, STEPS = range(int(os.environ.get("TERMS", 4))), 45
CELL = "double_hidden"  # the one that is marked and reweighed
# Each answer's points without that cell, and whether it passes it.
ANSWERS = {"return 2 * x": (6, True), "return x * x": (6, False), "return 0": (3, False)}
WRITES = {"execute", "executescript", "__exit__", "rename", "replace", "mkdir", "write", "rmdir"}


@dataclass(frozen=True, order=True)
class Upload:
    id: int
    kind: str


@dataclass
class Student:
    """`unsettled` means that no grade may be exported, and `doubted` that there need be none."""

    uploads: list = field(default_factory=list)
    received: set = field(default_factory=set)
    mark: float | None = None
    unsettled: bool = False
    doubted: bool = False
    exported: float | None = None  # and imported
    in_lms: float | None = None

    @property
    def counted(self):
        worked = [upload for upload in self.received if upload.kind in ANSWERS]
        return max(worked or self.received, default=None)

    def receive(self, upload):
        before, newest = self.counted, max(self.received, default=None)
        self.received.add(upload)
        aside = self.counted != max(self.received)
        if self.counted != before and self.counted.kind in ANSWERS:
            self.unsettled = aside or self.mark is not None
            self.mark = None
        elif aside and newest == before and self.mark is None:
            self.unsettled = True
        self.doubted |= self.unsettled or (aside and newest != max(self.received))

    def score(self, points):
        if self.counted.kind not in ANSWERS:
            return {"blank": 0, "pdf": None}[self.counted.kind]
        rest, passes = ANSWERS[self.counted.kind]
        return rest + (points * passes if self.mark is None else self.mark)


class Term:
    def __init__(self, room, rng):
        self.room, self.rng = room, rng
        self.students = {f"s{n}_{n}": Student() for n in range(101, 105)}
        self.downloads, self.count = [], 0
        self.points = self.graded_points = 4
        self.shown = {}  # the grades, when the instructor last read a report

    def hand_in(self):
        self.count += 1
        kind = self.rng.choice([*ANSWERS, *ANSWERS, "blank", "pdf"])
        self.rng.choice(list(self.students.values())).uploads.append(Upload(self.count, kind))
        self.downloads.append({n: s.uploads[-1] for n, s in self.students.items() if s.uploads})

    def content(self, upload):
        if upload.kind not in ANSWERS:
            return {"blank": self.room.blank, "pdf": b"%PDF"}[upload.kind]
        notebook = toy.submission(double=upload.kind)
        notebook.cells.append(toy.new_markdown_cell(f"Attempt {upload.id}", id="attempt"))
        return notebook

    def grades(self):
        rows = self.room.scores() if self.shown else {}
        return {name: float(score) if score else None for name, score in rows.items()}

    def on_disk(self):
        files = (path for path in self.room.work.rglob("*") if path.is_file())
        state = {path: path.read_bytes() for path in files if path.suffix != ".db"}
        with contextlib.closing(sqlite3.connect(self.room.work / "gradebook.db")) as db:
            return state | dict.fromkeys(db.iterdump())

    def twice(self, *command):
        """Run `command`, and see that repeating it changes nothing."""
        first, state = self.room.run(*command), self.on_disk()
        again = self.room.run(*command)
        assert self.on_disk() == state and "Changed since" not in again.output
        return first, again

    def killed(self, *command):
        """Run `command` in a process that dies at a random write. Return what it printed."""
        log, left = self.room.root / "killed.txt", self.rng.randrange(700)

        def count_down(frame, event, function):
            nonlocal left
            if event == "c_call" and function.__name__ in WRITES and (left := left - 1) < 0:
                os._exit(0)

        log.write_text("")
        if (child := os.fork()) == 0:
            try:
                os.chdir(self.room.root)
                os.environ["COLUMNS"] = "200"
                sys.stdout = sys.stderr = log.open("w", buffering=1)
                sys.setprofile(count_down)
                main(list(map(str, command)))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        return log.read_text()

    def check(self, report):
        """The grades are the model's, and `report` gives each change with a reason."""
        before, self.shown = self.shown, self.shown or {"": None}
        self.shown = self.grades()
        assert self.shown.keys() == {name for name, s in self.students.items() if s.received}
        for name, grade in self.shown.items():
            student = self.students[name]
            expected = [] if student.unsettled else [student.score(self.points)]
            assert grade in expected + [None] * student.doubted, (name, student, report)
            if before.get(name, grade) != grade:
                now = "no grade" if grade is None else f"{grade:g} of {6 + self.points}"
                assert re.search(rf"{name} .* {now} +\w+", report), (name, report)

    def grade(self, kill=False):
        download = self.rng.choice([self.downloads[-1], self.rng.choice(self.downloads)])
        contents = {f"{name}_{u.id}_{NAME}.ipynb": self.content(u) for name, u in download.items()}
        command, before = ("grade", NAME, self.room.zip(contents)), self.grades()
        for student in self.students.values():
            if student.mark is not None and self.points != self.graded_points:
                student.unsettled = student.doubted = True
        self.graded_points = self.points
        for name, upload in download.items():
            self.students[name].receive(upload)
        report = self.killed(*command) if kill else ""
        for name, grade in self.grades().items():
            assert grade in (None, before.get(name), self.students[name].score(self.points))
        self.check(report + self.twice(*command)[0].output)

    def grade_after_a_kill(self):
        self.grade(kill=True)

    def someone(self):
        worked = [n for n, s in self.students.items() if s.counted and s.counted.kind in ANSWERS]
        name = self.rng.choice(worked) if worked and self.points == self.graded_points else None
        return name, self.students.get(name)

    def mark(self):
        name, student = self.someone()
        if student:
            student.mark, student.unsettled = self.rng.randint(0, 2 * self.points) / 2, False
            self.room.mark(name, CELL, student.mark)

    def accept(self):
        name, student = self.someone()
        if student:
            student.unsettled = student.doubted = False
            student.mark = student.mark and min(student.mark, self.points)
            self.check(self.twice("accept", NAME, name)[0].output)

    def edit_the_master(self):
        before, self.points = self.grades(), self.rng.choice([2, 4, 4, 6])
        master = reweighed(CELL, self.points)
        master.cells[0].source += f"\n\nEdit {self.rng.random()}"
        toy.save(master, self.room.master)
        assert self.grades() == before
        if self.shown:
            stale = "out of date" in self.room.run("export").stderr
            assert stale == (self.points != self.graded_points)

    def penalize(self):
        student = self.rng.choice(list(self.students.values()))
        student.in_lms = student.in_lms and round(student.in_lms * 0.83, 2)

    def export(self, imported=True):
        if not (grades := self.grades()):
            return
        sheet = self.room.root / "canvas.csv"
        rows = [f"{name},{name[-3:]},{s.in_lms}\n" for name, s in self.students.items()]
        text = "Student,ID,Toy (7)\nPoints Possible,,100\n" + "".join(rows)
        sheet.write_text(text.replace("None", ""))
        first, again = self.twice("export", "--canvas", sheet)
        assert first.output == again.output
        for name, _, cell in list(csv.reader(first.stdout.splitlines()))[2:]:
            student, before = self.students[name], self.students[name].in_lms
            expected = before
            if grades.get(name) is not None:
                ours = round(100 * grades[name] / (6 + self.graded_points), 2)
                if before in (None, student.exported, ours):
                    expected = ours
                    if imported:
                        student.in_lms = student.exported = ours
                assert before in (None, ours) or f"{name}: " in first.stderr
            assert (float(cell) if cell else None) == expected

    def export_and_never_import(self):
        self.export(imported=False)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_no_grade_changes_without_a_word(tmp_path, monkeypatch, seed):
    make_quick(monkeypatch)
    rng = random.Random(seed)
    term = Term(Classroom(tmp_path), rng)
    moves = {
        term.hand_in: 6,
        term.grade: 3,
        term.grade_after_a_kill: 2,
        term.mark: 3,
        term.accept: 2,
        term.edit_the_master: 1,
        term.export: 2,
        term.export_and_never_import: 1,
        term.penalize: 1,
    }
    for move in [
        term.hand_in,
        *rng.choices(list(moves), list(moves.values()), k=STEPS),
        term.grade,
    ]:
        move()
