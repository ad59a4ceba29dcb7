"""A work folder that release 0.1.0 made opens whole.

format_1.zip holds it, with its master, the two downloads that were graded, and what that release
exported. It has hand marks, extra credit, a comment, a late resubmission and a PDF marked by hand.
"""

import csv
import zipfile
from pathlib import Path

import pytest

from tests.classroom import NAME, Classroom, make_quick, with_essay
from tests.toy import submission


@pytest.fixture
def room(tmp_path, monkeypatch):
    make_quick(monkeypatch)
    room = Classroom(tmp_path)
    zipfile.ZipFile(Path(__file__).with_name("format_1.zip")).extractall(tmp_path)
    return room


def assert_as_released(room):
    def grades(rows):
        return [(r["student"], r["status"], r["score"], "late" in r["note"]) for r in rows]

    then = csv.DictReader((room.root / "grades.csv").read_text().splitlines())
    assert grades(room.rows().values()) == grades(then)
    filled = room.run("export", "--canvas", room.root / "canvas.csv").stdout
    assert filled == (room.root / "filled.csv").read_text()


def test_it_exports_the_same_grades_before_and_after_grading_again(room):
    assert_as_released(room)
    assert room.rows("--by-task")["bob_12"]["double"] == "5.5"
    for download in "first.zip", "second.zip", "first.zip":
        assert "Changed since" not in room.run("grade", NAME, room.root / download).output
        assert_as_released(room)
    assert "Nearly" in room.feedback("bob_12")


def test_its_marks_do_not_pass_to_a_resubmission(room):
    report = room.grade({"bob_12_700_a.ipynb": with_essay(submission(), "Better.")})
    assert "12 of 15   no grade" in report and room.scores()["ann_11"] == "14"


def test_a_penalty_entered_since_its_export_stays(room):
    sheet = room.root / "filled.csv"
    sheet.write_text(sheet.read_text().replace("28", "22"))
    assert room.run("export", "--canvas", sheet).stdout == sheet.read_text()
