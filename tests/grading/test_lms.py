"""Downloads as each LMS makes them, and as people do."""

# ruff: noqa: E501 - each case stays on one line

import itertools
import zipfile
from pathlib import PurePosixPath

import pytest

from cs4786lib.grading import notebooks
from cs4786lib.grading.classroom import intake, job
from cs4786lib.grading.classroom.work import Work
from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms import archive, downloads, names
from tests import toy
from tests.classroom import NAME, as_bytes

TASK = job.Job(NAME, b"", as_bytes(toy.master()), 10, True, "")
GRADESCOPE = b"""\
submission_71:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: al@example.edu
  - :name: Bob Ray
    :sid:
    :email: br@example.edu
  :created_at: 2027-02-01 10:00:00.000000000 Z
"""
CONTENTS = {".yml": GRADESCOPE, ".txt": b"Name: Jo Doe (j_doe)\nAssignment: HW_1\n"}


def attribute(paths):
    entries = {
        path: archive.Entry(1, CONTENTS.get(path.suffix, b"").__bytes__)
        for path in map(PurePosixPath, paths)
    }
    return downloads.attribute(entries, "hw01_pca")


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["doejane_12_345_hw01_pca-2.ipynb", "roe_LATE_7_8_my_1_2_x.ipynb"], ["doejane_12 canvas:12", "roe_7 canvas:7 late"]),
        (["w/LATE_anon_a1b_9_x.ipynb", "w/anon_5_9_x.ipynb"], ["anon_5 anonymous:5", "anon_a1b anonymous:a1b late"]),
        (["team_1_551_9001_x.ipynb", "team_12_LATE_552_9002_x.ipynb"], ["team_12_552 canvas:552 late", "team_1_551 canvas:551"]),
        (["doe_551_9001_123456789_x.ipynb"], ["doe_551 canvas:551"]),
        (["doe_jane101_question_555_9001_x.ipynb", "roe102_question_555_9002_x.ipynb"], ["doe_jane_101 canvas:101", "roe_102 canvas:102"]),
        (["a_103_text.html", "b_LATE_104_link.html", "c_105_9_x.ipynb"], ["a_103 canvas:103", "b_104 canvas:104 late", "c_105 canvas:105"]),
        (["José Núñez_31_assignsubmission_file/a_1_2_b.ipynb"], ["José Núñez_31 moodle:31"]),
        (["w/A B_1_assignsubmission_file_/x.ipynb", "w/C_2_assignsubmission_file_x.ipynb"], ["A B_1 moodle:1", "C_2 moodle:2"]),
        (["41-80 - Ann Lee-Ray - Oct 10, 2025 1022 AM/x.ipynb", "42-80 - Bo - Oct 9, 2025 122 PM - a - b.ipynb", "index.html"], ["Ann Lee-Ray_41 brightspace:41", "Bo_42 brightspace:42"]),
        (["HW_1_j_doe_attempt_2027-02-01-10-00-00_x.ipynb", "HW_1_j_doe_attempt_2027-02-01-10-00-00.txt"], ["j_doe"]),
        (["HW_1_j_doe_attempt_2027-02-01-10-00-00_x.ipynb", "HW_1_k_doe_attempt_2027-02-01-10-00-00_x.ipynb"], ["j_doe", "k_doe"]),
        (["export/submission_71/x.ipynb", "export/submission_metadata.yml"], ["al@example.edu", "br@example.edu"]),
        (["submitted/ann/hw01_pca/hw01_pca.ipynb", "submitted/bob/hw02_x/hw02_x.ipynb"], ["ann"]),
        (["ann/hw01_pca/mine.ipynb", "bob/hw01_pca/mine.ipynb"], ["ann", "bob"]),
        (["downloads/hw01_pca/ann.ipynb", "downloads/hw01_pca/bob.ipynb"], ["ann", "bob"]),
        (["class/ann/hw01_pca (1).ipynb"], ["ann"]),
        (["a/b/ann.ipynb"], ["ann"]),
        (["hw01_ann.ipynb", "hw01_123456.ipynb", "42.ipynb"], ["42", "hw01_123456", "hw01_ann"]),
        (["मीना.ipynb", "मोना.ipynb"], ["मीना", "मोना"]),
        (["a/hw01_pca_2027_01_15.ipynb", "b/hw01_pca_2027_01_16.ipynb"], ["a", "b"]),
        (["ann_2027_11_15_x.ipynb", "bob_2027_11_15_x.ipynb"], ["ann_2027_11_15_x", "bob_2027_11_15_x"]),
        (["a/try_3_4_x.ipynb", "b/try_3_5_x.ipynb"], ["a", "b"]),
    ],
)  # fmt: skip
def test_whose_file_it_is(paths, expected):
    uploads, strays = attribute(paths)
    owners = (upload.owner for upload in uploads)
    assert [f"{o.student} {o.lms_id} {'late' * o.late}".strip() for o in owners] == expected
    assert not strays


def test_attempts_in_one_download_come_newest_first():
    times = "Oct 9, 2025 122 PM", "Oct 10, 2025 1022 AM", "Oct 9, 2025 1222 PM"
    uploads, _ = attribute(f"41-80 - Ann - {time}/{n}.ipynb" for n, time in enumerate(times))
    assert [name for upload in uploads for name in upload.files.values()] == [
        "1.ipynb",
        "0.ipynb",
        "2.ipynb",
    ]


def test_a_file_that_any_student_might_have_sent_is_nobodys():
    uploads, strays = attribute(["ann.ipynb", "bob.ipynb", "hw01_pca (2).ipynb", "Untitled.ipynb"])
    assert len(uploads) == 2 and len(strays) == 2


@pytest.mark.parametrize(
    "paths",
    [
        ["ann_3_4_x.ipynb", "bob_3_5_x.ipynb"],
        ["am/ann/hw01_pca/x.ipynb", "pm/ann/hw01_pca/x.ipynb"],
    ],
)
def test_two_students_under_one_name_are_refused(paths):
    with pytest.raises(CourseError, match="Rename"):
        attribute(paths)


def test_two_names_stay_two_and_are_safe():
    given = ["".join(letters) for letters in itertools.product("aम/\\*<_.ीो", repeat=3)]
    given += ["x" * 300 + "1", "x" * 300 + "2"]
    safe = set(map(names.safe_name, given))
    assert len(safe) == len(given) and not set("".join(safe)) & set("/\\*<")
    assert all(not name.startswith(".") and len(name) < 100 for name in safe)


def receive(work, source):
    work.root.mkdir(exist_ok=True)
    with intake.opened(work, TASK, source, None) as download:
        return list(download.receive())


def make_zip(path, contents):
    with zipfile.ZipFile(path, "w") as file:
        for name, content in contents.items():
            file.writestr(name, content)
    return path


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a/../../x", "..\\x", "C:\\x.ipynb"])
def test_a_path_that_leaves_the_zip_is_refused_before_anything_is_written(tmp_path, name):
    source = make_zip(tmp_path / "a.zip", {"ann.ipynb": "{}", name: "{}"})
    with pytest.raises(CourseError, match="leads outside"):
        receive(Work(tmp_path / "work"), source)
    assert sorted(tmp_path.rglob("*")) == [source, tmp_path / "work"]


def test_sizes_past_the_limits_are_refused(tmp_path, monkeypatch):
    source, work = make_zip(tmp_path / "a.zip", {"ann.ipynb": "x" * 20}), Work(tmp_path / "work")
    monkeypatch.setattr(notebooks, "MAX_BYTES", 10)
    receive(work, source)
    handed_in = work.handed_in("ann", NAME)
    assert not handed_in.contents and "is over" in handed_in.refused[0]
    monkeypatch.setattr(archive, "MAX_TOTAL_BYTES", 10)
    with pytest.raises(CourseError, match="holds more than"):
        receive(work, source)


def test_a_change_of_name_is_no_resubmission(tmp_path):
    work = Work(tmp_path)
    receive(work, make_zip(tmp_path / "a.zip", {"doe_7_1_a.ipynb": "damaged"}))
    (work.submitted("doe_7", NAME) / "a.ipynb").write_text("mended")
    receive(work, make_zip(tmp_path / "b.zip", {"roe_7_1_a.ipynb": "damaged"}))
    assert work.students(NAME) == ["doe_7"]
    assert work.handed_in("doe_7", NAME).contents == {"a.ipynb": b"mended"}


def test_resubmissions_are_kept_beside_the_instructors_own_copies(tmp_path):
    work, old = Work(tmp_path), tmp_path / "replaced/ann" / NAME
    (old / "1 copy").mkdir(parents=True)
    for content in "first", "second", "third":
        receive(work, make_zip(tmp_path / "a.zip", {"ann.ipynb": content}))
    assert [(old / n / f"{NAME}.ipynb").read_text() for n in "12"] == ["first", "second"]


def test_a_link_is_not_followed(tmp_path):
    work = Work(tmp_path)
    (tmp_path / "master.ipynb").write_text("{}")
    work.submitted("ann", "hw").mkdir(parents=True)
    (work.submitted("ann", "hw") / "hw.ipynb").symlink_to(tmp_path / "master.ipynb")
    assert work.handed_in("ann", "hw").refused == ["hw.ipynb is a link, not a file."]
