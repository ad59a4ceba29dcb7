"""What may change a grade: later uploads, hand marks, settings, and edits of the master."""

import dataclasses
import itertools
import shutil
import sqlite3
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook

from cs4786lib.course import release
from cs4786lib.course.layout import Course
from cs4786lib.course.nbgrader_settings import put_scripts_on_path
from cs4786lib.grading import imports, notebooks
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.classroom import database, job, version
from tests import toy
from tests.classroom import NAME, Classroom, as_bytes, make_quick, reweighed, with_essay
from tests.paths import ROOT
from tests.toy import submission

RIGHT, WRONG, ZERO = (submission(double=f"return {body}") for body in ("2 * x", "x * x", "0"))
OTHER = toy.new_notebook(cells=[toy.cell("assign", "def assign(X): return X", answer=True)])


@pytest.fixture
def room(tmp_path, monkeypatch):
    make_quick(monkeypatch)
    return Classroom(tmp_path)


PATHS = {
    "canvas": ["ann_1_10_a.ipynb", "ann_LATE_1_20_a-1.ipynb"],
    "moodle": ["Ann_1_assignsubmission_file/a.ipynb"] * 2,
    "brightspace": [f"1-5 - Ann - Oct {day}, 2025 122 PM/a.ipynb" for day in (9, 10)],
    "blackboard": [f"HW_ann_attempt_2027-02-0{day}-10-00-00_a.ipynb" for day in (1, 2)],
}


@pytest.mark.parametrize("order", ["0101", "1010"])
@pytest.mark.parametrize("lms", PATHS)
def test_the_newest_upload_counts_in_any_order(room, lms, order):
    for n in map(int, order):
        room.run("grade", NAME, room.zip({PATHS[lms][n]: [RIGHT, WRONG][n]}, day=n + 1))
    (row,) = room.rows().values()
    assert row["score"] == "6" and ("late" in row["note"]) == (lms == "canvas")


def test_a_gradescope_group_reaches_a_canvas_sheet(room):
    people = "[{':name': A, ':sid': '007', ':email': a@x.edu}, {':name': B, ':email': b@x.edu}]"
    for number, notebook in (8, WRONG), (7, RIGHT):
        about = f"submission_{number}: {{':submitters': {people}}}".encode()
        room.grade({f"submission_{number}/a.ipynb": notebook, "submission_metadata.yml": about})
    text = "Student,ID,SIS User ID,SIS Login ID,Toy (7)\nPoints Possible,,,,10\n"
    text += "Ann,1,007,al,{0}\nBo,2,008,b@x.edu,{0}\n"
    (room.root / "canvas.csv").write_text(text.format(""))
    assert room.run("export", "--canvas", room.root / "canvas.csv").stdout == text.format(6)


def test_files_without_ids_count_as_they_come_but_never_come_back(room):
    room.grade({"ann.ipynb": WRONG})
    assert "6 of 10   10 of 10   the submission changed" in room.grade({"ann.ipynb": RIGHT})
    assert "Kept the newer work of ann" in room.grade({"ann.ipynb": WRONG})
    assert room.scores() == {"ann": "10"}


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("kind", ["blank", "pdf", "foreign"])
def test_a_useless_later_upload_leaves_the_work_and_asks(room, kind, step):
    useless = {"blank": room.blank, "pdf": b"%PDF", "foreign": OTHER}[kind]
    for upload in [{"ann_1_10_a.ipynb": RIGHT}, {"ann_LATE_1_20_a.ipynb": useless}][::step] * 2:
        report = room.grade(upload | {"bob_2_11_a.ipynb": WRONG})
    assert "was set aside" in report and room.scores() == {"ann_1": "", "bob_2": "6"}
    room.run("accept", NAME, "ann")
    room.grade({"ann_LATE_1_20_a.ipynb": useless, "bob_2_11_a.ipynb": WRONG})
    assert room.scores()["ann_1"] == "10" and "late." not in room.rows()["ann_1"]["note"]
    room.grade({"ann_1_30_a.ipynb": WRONG})
    assert room.rows()["ann_1"]["status"] == "repaired" and "aside" not in room.feedback("ann_1")


@pytest.mark.parametrize("moves", [0, 1])
def test_a_resubmission_that_was_cut_off_halfway_still_counts(room, monkeypatch, moves):
    room.grade({"ann_1_10_a.ipynb": WRONG})
    allowed = [Path.rename] * moves
    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Path, "rename", lambda *paths: allowed.pop()(*paths))
        room.grade({"ann_1_20_a.ipynb": RIGHT})
    room.grade({"ann_1_10_a.ipynb": WRONG})
    assert room.scores() == {"ann_1": "10"}


def test_a_blank_of_an_earlier_release_is_still_blank(room):
    room.grade({"ann.ipynb": RIGHT})
    room.master.write_text(room.master.read_text().replace("def double(x)", "def double(x=0)"))
    assert "has no answers in it" in room.grade({"ann.ipynb": room.blank})


def test_another_assignments_download_is_refused_whole(room):
    room.grade({"ann_1_10_a.ipynb": RIGHT})
    foreign = {"ann_1_20_a.ipynb": OTHER, "bob_2_21_a.ipynb": OTHER, "cy_3_22_a.ipynb": WRONG}
    assert "was refused" in room.grade(foreign, code=2)
    assert room.scores() == {"ann_1": "10"} and not (room.work / "submitted/cy_3").exists()


def variant(notebook, function="twice"):
    text = as_bytes(notebook).replace(b"# Toy", b"# Make-up")
    return text.replace(b"double(", f"{function}(".encode())


def add_variant(room, function):
    (folder := room.root / "solutions/hw30_exam").mkdir()
    (folder / "hw30_exam.ipynb").write_bytes(variant(toy.master(), function))


@pytest.mark.parametrize("function", ["twice", "double"])
def test_a_notebook_belongs_to_the_variant_that_it_resembles_most(room, function):
    add_variant(room, function)
    other = variant(WRONG, function)
    room.grade({"ann_1_10_a.ipynb": RIGHT, "bob_2_11_a.ipynb": WRONG, "cy_3_12_a.ipynb": other})
    assert "more like hw30_exam" in room.grade({"ann_1_20_a.ipynb": other}, code=2)
    assert room.scores() == {"ann_1": "10", "bob_2": "6", "cy_3": ""}


def test_editing_a_master_does_not_give_its_class_to_a_variant(room):
    add_variant(room, "double")
    room.master.write_text(room.master.read_text().replace("checks.close(", "checks.close( "))
    room.grade({"ann.ipynb": RIGHT})
    assert room.scores() == {"ann": "10"}


def test_a_refused_run_takes_nothing_in(room):
    wrong_zip = {f"s{n}_{n}_1{n}_a.ipynb": variant(RIGHT) for n in (2, 3)}
    assert "Is this the download of" in room.grade(wrong_zip, code=2)
    room.grade({"ann_1_10_a.ipynb": RIGHT})
    room.master.write_text((master := room.master.read_text()).replace("x + x", "x"))
    assert "fails its own" in room.grade({"ann_1_20_a.ipynb": WRONG}, code=2)
    room.master.write_text(master)
    assert room.scores() == {"ann_1": "10"} and not room.run("export").stderr


def test_one_students_file_zip_or_folder(room):
    mine = toy.save(RIGHT, room.root / "a" / f"{NAME}.ipynb")
    for n, source in enumerate([mine, mine.parent, room.zip({mine.name: RIGHT})]):
        assert "--student" in room.run("grade", NAME, source, code=2).output
        room.run("grade", NAME, source, "--student", f"s{n}")
    for _ in range(2):
        room.run("grade", NAME, toy.save(WRONG, room.root / "lee.ipynb"))
    another = toy.save(RIGHT, room.root / "lee.ipynb")
    assert "already handed in" in room.run("grade", NAME, another, code=2).output
    assert "differ only in capitals" in room.grade({"Lee.ipynb": RIGHT}, code=2)
    (room.root / "grades.csv").write_text("Student,ID")
    assert "no notebook" in room.run("grade", NAME, room.root / "grades.csv", code=2).output
    assert "--student" in room.run("grade", NAME, room.work / "submitted/lee", code=2).output
    whole_class = {"x.ipynb": RIGHT, "y.ipynb": ZERO}
    assert "different work" in room.grade(whole_class, "--student", "lee", code=2)
    assert room.scores() == {"s0": "10", "s1": "10", "s2": "10", "lee": "6"}


def test_an_emailed_notebook_outlasts_the_download(room):
    room.grade({"ann_1_10_a.ipynb": WRONG})
    room.run("grade", NAME, toy.save(RIGHT, room.root / "mail.ipynb"), "--student", "1")
    room.grade({"ann_1_10_a.ipynb": WRONG})
    assert room.scores() == {"ann_1": "10"}
    assert "may be older" in room.grade({"ann_1_20_a.ipynb": ZERO})
    assert room.scores() == {"ann_1": ""}
    room.run("grade", NAME, room.work / "replaced/ann_1" / NAME / "2", "--student", "ann")
    assert room.scores() == {"ann_1": "3"}


@pytest.fixture
def marked(room):
    room.grade({"ann_1_10_a.ipynb": WRONG})
    room.mark("ann_1", "double_hidden", 3)
    room.comment("ann_1", "double", "Nearly")
    assert "6 of 10   9 of 10   marked by hand" in room.grade()
    return room


@pytest.mark.parametrize(
    ("work", "options", "score", "said"),
    [
        (RIGHT, (), "10", "accepted"),
        (RIGHT, ("--earlier-marks",), "10", "3 for double_hidden is left out"),
        (submission(double="return x**2"), (), "6", "accepted"),
        (submission(double="return x**2"), ("--earlier-marks",), "9", "is entered again"),
    ],
)
def test_marks_stay_with_the_work_that_was_marked(marked, work, options, score, said):
    assert "was given 3 for double_hidden" in marked.grade({"ann_1_20_a.ipynb": work})
    assert marked.scores() == {"ann_1": ""} and "Nearly" not in marked.feedback("ann_1")
    assert said in marked.run("accept", NAME, "ann_1", *options).output
    assert marked.scores() == {"ann_1": score}
    assert ("Nearly" in marked.feedback("ann_1")) == (score == "9")


def test_marks_come_back_with_their_work(marked):
    marked.grade({"ann_1_20_a.ipynb": RIGHT})
    marked.mark("ann_1", "double_hidden", 1)
    assert marked.scores() == {"ann_1": "7"}
    marked.grade({"ann_1_30_a.ipynb": WRONG})
    marked.run("accept", NAME, "ann_1")
    assert marked.scores() == {"ann_1": "9"} and "Nearly" in marked.feedback("ann_1")


def test_the_same_work_saved_again_keeps_its_marks(marked):
    marked.grade({"ann_LATE_1_20_b.ipynb": as_bytes(WRONG) + b"\n"})
    assert marked.scores() == {"ann_1": "9"}


@pytest.mark.parametrize(("points", "score"), [(2, "8"), (8, "9")])
def test_a_mark_out_of_other_points_needs_attention(marked, points, score):
    toy.save(reweighed("double_hidden", points), marked.master)
    assert "out of date" in marked.run("accept", NAME, "ann_1", code=2).output
    assert f"marked 3 of 4, and is now worth {points}" in marked.grade()
    assert marked.scores() == {"ann_1": ""}
    marked.run("accept", NAME, "ann_1")
    assert marked.scores() == {"ann_1": score}


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_doubt_of_the_scorer_is_settled_for_that_work_alone(room, monkeypatch, by_hand):
    score = job._score
    remarks = {"notes": ["A note."], "doubts": ["A doubt."]}
    monkeypatch.setattr(job, "_score", lambda *a: dataclasses.replace(score(*a), **remarks))
    room.grade({"ann.ipynb": WRONG})
    assert room.rows()["ann"]["status"] == "needs-attention"
    room.mark("ann", "double_hidden", 1) if by_hand else room.run("accept", NAME, "ann")
    room.grade(None, "--time-limit", 9)
    assert room.scores() == {"ann": "7" if by_hand else "6"}
    assert all("A note." in text for text in (room.rows()["ann"]["note"], room.feedback("ann")))
    room.grade({"ann.ipynb": ZERO})
    assert room.scores() == {"ann": ""}


def test_what_has_no_score_cannot_be_accepted(room):
    room.grade({"ann.ipynb": b"%PDF"})
    assert "no score to accept" in room.run("accept", NAME, "ann", code=2).output
    assert "Nobody called bob" in room.run("accept", NAME, "bob", code=2).output


@pytest.mark.parametrize(("words", "code", "bob"), [(["bob", "ann"], 2, ""), (["all"], 0, "12")])
def test_accept_leaves_alone_whoever_it_cannot_give_a_grade(room, words, code, bob):
    toy.save(master := with_essay(toy.master()), room.master)
    work = with_essay(submission(), "Mine.")
    room.grade({"ann_1_10_a.ipynb": work, "bob_2_11_a.ipynb": work})
    room.mark("bob_2", "why", 4)
    master.cells[-1].metadata.nbgrader.points = 2
    toy.save(master, room.master)
    room.grade({"ann_1_20_a.ipynb": b"%PDF"})
    room.run("accept", NAME, *words, code=code)
    room.mark("ann_1", "why", 1)
    assert room.scores() == {"ann_1": "", "bob_2": bob}


def test_a_plain_export_replaces_only_its_own_kind(room):
    room.grade({"ann.ipynb": RIGHT})
    (sheet := room.root / "canvas.csv").write_text("Student,ID")
    assert "--canvas" in room.run("export", "-o", sheet, code=2).output
    assert sheet.read_text() == "Student,ID"
    for _ in range(2):
        room.run("export", "-o", room.root / "all.csv")


def test_the_time_limit_is_remembered(room):
    room.grade({"ann.ipynb": RIGHT}, "--time-limit", 30)
    assert "Graded 0 new" in (report := room.grade()) and "with 30 s" in report
    assert not room.run("export").stderr


MIDDLE = "middle", "middle_visible", "middle_hidden"


def with_third_task():
    master = toy.master()
    master.cells += [toy.answer("half", "def half(x):", "return x / 2")]
    master.cells += [toy.visible("half", "checks.close(half(2), 1, 'Halve.')", 5)]
    return master


@pytest.mark.parametrize("graded_before", [False, True])
@pytest.mark.parametrize(
    ("edited", "line", "standing"),
    [
        (with_third_task(), "+ half (5 points) is new", ("10", "15")),
        (toy.remove(toy.master(), *MIDDLE), "- middle is gone", ("7", "7")),
    ],
)
def test_other_tasks_wait_to_be_accepted(room, graded_before, edited, line, standing):
    if graded_before:
        room.grade({"ann.ipynb": RIGHT})
    toy.save(edited, room.master)
    for _ in range(2):
        assert line in room.grade({"ann.ipynb": RIGHT}, code=2)
    assert not graded_before or room.scores() == {"ann": "10"}
    assert graded_before or not (room.work / "submitted").exists()
    room.grade({"ann.ipynb": RIGHT}, "--accept-tasks")
    room.grade(None, "--time-limit", 9)
    assert (room.rows()["ann"]["score"], room.rows()["ann"]["max_score"]) == standing


def test_export_names_stale_grades_and_adds_scores_by_task(room):
    room.grade({"ann.ipynb": WRONG})
    toy.save(reweighed("double_hidden", 9), room.master)
    assert "tests or points changed: ann" in room.run("export").stderr
    row = room.rows("--by-task")["ann"]
    assert (row["score"], row["middle"], row["double"]) == ("6", "3", "3")


def test_only_what_can_change_a_score_outdates_it(tmp_path, monkeypatch):
    package = shutil.copytree(version.PACKAGE, tmp_path / "cs4786lib")
    for module in version, imports:
        monkeypatch.setattr(module, "PACKAGE", package)
    path = ROOT / "solutions/hw01_pca/hw01_pca.ipynb"
    master = path.read_text("utf-8")

    def described():
        version._of_files.cache_clear()
        return version.describe(Assignment.of(notebooks.parse(master.encode(), path)), 10)

    outdating = {
        "display/plots.py": False,
        "course/cli.py": False,
        "grading/classroom/feedback.py": False,
        "responsible/fairness.py": False,
        "reduction/pca.py": True,
        "checks/running.py": True,
        "grading/remote/wire.py": True,
        "datasets/files/digits.npz": True,
    }
    for name, expected in outdating.items():
        before = described()
        (package / name).write_bytes((package / name).read_bytes() + b"\n# edited\n")
        assert (described() != before) == expected, name
    edits = [("Drag the red", "Drag a red", False), ("figsize=(8", "figsize=(7", False)]
    for old, new, expected in [*edits, ("checks.close(", "checks.near(", True)]:
        before = described()
        assert old in master
        master = master.replace(old, new)
        assert (described() != before) == expected, old
    version._of_files.cache_clear()


def test_our_picture_of_nbgrader_is_true(room, tmp_path):
    put_scripts_on_path()
    Gradebook(f"sqlite:///{tmp_path / 'theirs.db'}").close()
    database.create(tmp_path / "ours.db")
    theirs, ours = (
        database.schema(sqlite3.connect(tmp_path / f"{n}.db")) for n in ("theirs", "ours")
    )
    assert theirs == {row for row in ours if not row[0].startswith("cs4786")}
    cells = notebooks.parse(room.blank, room.master).cells
    assert all(cell.is_as_released for cell in cells if cell.grade_id)


@pytest.mark.parametrize(
    "change",
    ["UPDATE alembic_version SET version_num = 'new'", "ALTER TABLE grade ADD COLUMN weight"],
)
def test_a_gradebook_of_another_schema_is_left_alone(room, change):
    room.grade({"ann.ipynb": RIGHT})
    with sqlite3.connect(room.work / "gradebook.db") as db:
        db.execute(change)
    before = (room.work / "gradebook.db").read_bytes()
    assert "not a gradebook of nbgrader 0.9" in room.grade({"bob.ipynb": RIGHT}, code=2)
    assert (room.work / "gradebook.db").read_bytes() == before


def test_a_released_file_is_used_only_while_it_fits_its_master(room, monkeypatch):
    course = Course(room.root)
    edits = [
        lambda cell: cell.update(source=f"# A comment.\n{cell.source}"),
        lambda cell: cell.update(source=f"{cell.source}\n"),
        lambda cell: cell.metadata.update(tags=["display"]),
    ]
    for index, edit in itertools.product(range(len(toy.master().cells)), edits):
        master = toy.master()
        edit(master.cells[index])
        toy.save(master, room.master)
        assert release.current(course, NAME) == release.generate(room.master)
    monkeypatch.setattr(nbformat, "reads", None)  # so that nothing can be generated
    ours = Course(ROOT)
    assert all(release.current(ours, n) == path.read_bytes() for n, path in ours.released.items())
