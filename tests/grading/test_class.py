"""Grading a class: students' accidents, and the instructor's."""

import shutil

import pytest

from cs4786lib.grading import sandbox
from cs4786lib.grading.classroom.work import Work
from tests import toy
from tests.classroom import NAME, Classroom, as_bytes, make_quick, require_sandbox, with_essay
from tests.toy import add, remove, strip, submission

RIGHT, WRONG = submission(), submission(double="return x * x")
OTHER = toy.new_notebook(cells=[toy.cell("assign", "def assign(X): return X", answer=True)])


@pytest.fixture
def room(tmp_path, monkeypatch):
    make_quick(monkeypatch)
    return Classroom(tmp_path)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    require_sandbox()
    room = Classroom(tmp_path_factory.mktemp("class"))
    blank, mine = room.blank, f"{NAME}.ipynb"
    handed_in = {
        "clean": {mine: RIGHT, "notes.txt": b"hello", f".ipynb_checkpoints/{mine}": WRONG},
        "wrong": {mine: WRONG},
        "blank": {mine: blank},
        "zipped": {"hw.zip": room.zip({f"hw/{mine}": RIGHT, "hw/a.png": b""}).read_bytes()},
        "damaged final": {"draft.ipynb": WRONG, "final.ipynb": as_bytes(RIGHT)[:900]},
        "many": {f"{n:02}.ipynb": room.blank for n in range(25)} | {"z.ipynb": RIGHT},
        "deleted": {mine: remove(submission(), "setup", "double_visible")},
        "stripped": {mine: strip(submission(), ids=True)},
        "renamed": {"hw00 (1).ipynb": RIGHT, mine: blank},
        "same twice": {"a.ipynb": RIGHT, "b.ipynb": RIGHT},
        "two worked": {"a.ipynb": RIGHT, "b.ipynb": WRONG},
        "truncated": {mine: as_bytes(RIGHT)[:900]},
        "truncated beside blank": {"a.ipynb": as_bytes(RIGHT)[:900], mine: blank},
        "empty": {mine: b""},
        "pdf": {"hw.pdf": b"%PDF-1.7"},
        "another": {mine: OTHER},
        "=1+1": {mine: RIGHT},
        "Martin, Jr.": {mine: add(submission("assert X[-1] < 9, X; return X.mean()"), "print(1)")},
    }
    files = {f"Class/{s}/{n}": c for s, each in handed_in.items() for n, c in each.items()}
    room.report = room.grade(files | {"__MACOSX/Class/._clean": b"\0"})
    return room


@pytest.mark.parametrize(
    ("student", "status", "score", "note"),
    [
        ("clean", "graded", "10", ""),
        ("wrong", "graded", "6", ""),
        ("blank", "graded", "0", "No task was answered"),
        ("zipped", "repaired", "10", "hw.zip/hw/hw00_toy.ipynb"),
        ("damaged final", "needs-attention", "", "may hold later work"),
        ("many", "repaired", "10", "z.ipynb"),
        ("deleted", "repaired", "10", "setup, double_visible"),
        ("stripped", "repaired", "10", "metadata"),
        ("renamed", "repaired", "10", "hw00 (1).ipynb"),
        ("same twice", "repaired", "10", "Graded the file"),
        ("two worked", "needs-attention", "", "different work"),
        ("truncated", "needs-attention", "", "cut short"),
        ("truncated beside blank", "needs-attention", "", "cut short"),
        ("empty", "needs-attention", "", "it is empty"),
        ("pdf", "needs-attention", "", "it is a PDF"),
        ("another", "needs-attention", "", "another assignment"),
        ("'=1+1", "graded", "10", ""),
        ("Martin, Jr.", "graded", "8", ""),
    ],
)
def test_each_students_row(graded, student, status, score, note):
    row = graded.rows()[student]
    assert (row["status"], row["score"], row["max_score"]) == (status, score, "10")
    assert note in row["note"]


def test_the_report_names_who_needs_attention_and_the_common_mistakes(graded):
    assert "5 graded, 7 needs-attention, 6 repaired" in graded.report
    assert all(text in graded.report for text in ("two worked", "Not the square.", "median 10"))
    assert "5.8 / 7" in graded.report  # double: of 12 students, two have 3, one 0 and the rest 7


def test_nbgrader_reads_the_same_scores(graded):
    with graded.gradebook() as book:
        assert book.find_assignment(NAME).max_score == 10
        assert book.find_submission(NAME, "wrong").score == 6
        assert not book.find_submission(NAME, "wrong").needs_manual_grade
        assert book.find_submission(NAME, "pdf").needs_manual_grade


def test_feedback_has_hints_and_nothing_secret(graded):
    assert "6 of 10 points" in graded.feedback("wrong") and "Not the square." in graded.feedback(
        "wrong"
    )
    assert "Not graded yet" in graded.feedback("pdf")
    for path in [*graded.work.glob("feedback/*/*/*"), *graded.work.glob("autograded/*/*/*")]:
        text = path.read_text("utf-8")
        assert not any(
            secret in text for secret in (toy.HIDDEN_INPUT, "135914", "add.reduce", "secret")
        )
        assert "http" not in text.replace("http-equiv", "")


def test_only_what_changed_is_regraded_and_hand_marks_stay(room):
    assert "Graded 2 new" in room.grade({"ann.ipynb": WRONG, "bob.ipynb": WRONG})
    with room.gradebook() as book:
        book.find_grade("double_hidden", NAME, NAME, "bob").manual_score = 2.5
        book.find_comment("double", NAME, NAME, "bob").manual_comment = "Close: 2 < 3"
        book.db.commit()
    assert "Graded 0 new" in room.grade()
    assert "8.5 of 10" in room.feedback("bob") and "Close: 2 &lt; 3" in room.feedback("bob")

    assert "Graded 1 new" in room.grade({"ann.ipynb": RIGHT, "bob.ipynb": WRONG})
    assert room.scores() == {"ann": "10", "bob": "8.5"} and "10 of 10" in room.feedback("ann")
    assert (room.work / "replaced/ann" / NAME / f"1/{NAME}.ipynb").read_bytes() == as_bytes(WRONG)

    changed = remove(toy.master(), "middle_hidden")
    changed.cells.append(toy.cell("more", "assert double(3) == 6", points=20))
    toy.save(changed, room.master)
    assert "Graded 2 new" in room.grade()
    assert room.scores() == {"ann": "28", "bob": "6.5"} and "Close" in room.feedback("bob")
    with room.gradebook() as book:
        assert not book.find_submission(NAME, "bob").needs_manual_grade

    toy.save(remove(toy.master(), "double_hidden"), room.master)
    assert "marked or commented on by hand" in room.grade(code=2)
    assert room.scores() == {"ann": "28", "bob": "6.5"}


def test_a_student_whose_files_are_gone_has_no_score_once_a_test_is_added(room):
    room.grade({"ann.ipynb": RIGHT, "bob.ipynb": RIGHT})
    shutil.rmtree(room.work / "submitted/bob")
    changed = toy.master()
    changed.cells.append(toy.cell("more", "assert double(3) == 6", points=20))
    toy.save(changed, room.master)
    room.grade()
    assert room.scores() == {"ann": "30", "bob": ""}
    bob = room.rows()["bob"]
    assert (bob["max_score"], bob["note"]) == ("30", "Not marked yet: more.")


def test_a_repair_in_the_work_folder_survives_the_same_download(room):
    download = {"ann/a.ipynb": RIGHT, "ann/b.ipynb": WRONG, "bob/a.ipynb": b""}
    room.grade(download)
    (room.work / "submitted/ann" / NAME / "b.ipynb").unlink()
    room.grade(download)
    assert room.scores() == {"ann": "10", "bob": ""}


def test_a_written_answer_has_no_score_until_it_is_marked(room):
    toy.save(with_essay(toy.master()), room.master)
    essay = "It is <b>so</b>."
    room.grade(
        {
            "ann.ipynb": with_essay(submission(), essay),
            "bob.ipynb": strip(with_essay(submission(), essay), True),
        }
    )
    assert room.scores() == {"ann": "", "bob": ""}
    assert "It is <b>so" in room.feedback("bob")
    with room.gradebook() as book:
        book.find_grade("why", NAME, NAME, "ann").manual_score = 4
        book.db.commit()
    assert room.scores() == {"ann": "14", "bob": ""}


def test_a_master_that_fails_its_own_tests_grades_nobody(room):
    broken = toy.master()
    toy.find(broken, "double").source = toy.find(broken, "double").source.replace("+", "*")
    room.grade({"ann.ipynb": RIGHT})
    toy.find(broken, "double_visible").source += "\nassert True"
    toy.save(broken, room.master)
    assert "fails its own task double" in room.grade({"bob.ipynb": RIGHT}, code=2)
    assert room.scores() == {"ann": "10"}
    assert not (room.work / "submitted/bob").exists()


def test_a_second_run_at_the_same_time_is_refused(room):
    with Work(room.work).locked():
        assert "already under way" in room.grade({"ann.ipynb": RIGHT}, code=2)


def test_without_a_sandbox_it_stops_unless_told(tmp_path, monkeypatch):
    room = Classroom(tmp_path)
    monkeypatch.setattr(sandbox, "available", lambda: False)
    assert "apt or dnf install bubblewrap" in room.grade({"ann.ipynb": RIGHT}, code=2)
    room.grade({"ann.ipynb": RIGHT}, "--unconfined")
    assert room.scores() == {"ann": "10"}
