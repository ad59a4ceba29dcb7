"""What feedback says, and the zips that hand it back."""

import json
import re
import zipfile

import nbformat
import pytest

from cs4786lib.grading.classroom import markup
from tests import toy
from tests.classroom import NAME, Classroom, make_quick
from tests.toy import submission

RIGHT, WRONG = submission(), submission(double="return x * x")


@pytest.fixture
def room(tmp_path, monkeypatch):
    make_quick(monkeypatch)
    return Classroom(tmp_path)


def feedback_zip(room, *options):
    room.run("export", NAME, "--feedback", room.root / "feedback.zip", *options)
    with zipfile.ZipFile(room.root / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_feedback_has_the_notebooks_headings_and_nothing_for_the_instructor(room):
    master = toy.master()
    master.cells.insert(5, toy.new_markdown_cell("## 2. Doubling (7 points)"))
    toy.save(master, room.master)
    cut = toy.remove(submission(), "setup")
    room.grade({"ann/a.ipynb": cut, "bob/a.ipynb": RIGHT, "bob/b.ipynb": WRONG})
    ann, bob, rows = room.feedback("ann"), room.feedback("bob"), room.rows()
    assert "<h2>2. Doubling</h2>" in ann and "Hidden tests of <code>double</code>" in ann
    assert "from the master" in rows["ann"]["note"] and "master" not in ann
    assert "submitted/" in rows["bob"]["note"] and "submitted/" not in bob
    assert "hold different work" in bob


@pytest.mark.parametrize(
    "junk", [{"outputs": [{"data": 5}, {"data": {"image/png": [1]}}, {}]}, {"attachments": [1]}]
)
def test_whatever_a_notebook_saved_it_is_graded(room, junk):
    notebook = submission()
    notebook.cells[0].source += "![](attachment:a) $\\frac{$ \ud800"
    for cell in notebook.cells:
        cell.update(junk)
    room.grade({"ann.ipynb": json.dumps(notebook).encode()})
    assert "10 of 10" in room.feedback("ann")


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\href{javascript:alert(1)}{x}$",
        "[x](javascript:alert(1)) <a href='data:text/html,alert(1)'>x</a>",
        "![](https://example.org/a.png) <img src='/a.png'> <style>p {}</style> <p id=why>",
    ],
)
def test_markdown_runs_and_fetches_nothing(text):
    tags = re.findall(r"<[^>]*>", markup.markdown(text))
    assert not any(re.search(r"src|href|onerror|style|id=", tag) for tag in tags)


def test_canvas_gets_a_notebook_under_the_ids_of_the_upload(room):
    room.grade({"team_1_LATE_551_9001_a.ipynb": WRONG, "bob_552_9002_a.pdf": b"%PDF"})
    ((name, text),) = feedback_zip(room).items()
    assert [part for part in name.split("_") if part.isdigit()][:2] == ["551", "9001"]
    nbformat.validate(notebook := nbformat.reads(text, as_version=4))
    assert "6 of 10 points" in notebook.cells[0].source and "x * x" in notebook.cells[-1].source
    assert "was refused" in room.run("grade", NAME, room.root / "feedback.zip", code=2).output


def test_moodle_gets_a_page_for_each_member_of_a_team(room):
    room.grade({"Team A_1_assignsubmission_file/a.ipynb": WRONG})
    refusal = room.run("export", "--feedback", room.root / "feedback.zip", code=2).output
    assert "--moodle" in refusal
    sheet = room.root / "worksheet.csv"
    rows = [f"Participant {n},P,Team {team},,10" for n, team in enumerate("BAA", 1)]
    sheet.write_text("\n".join(["Identifier,Full name,Group,Grade,Maximum Grade", *rows]))
    pages = feedback_zip(room, "--moodle", sheet)
    assert [name.split("_")[1:4] for name in pages] == [
        [n, "assignsubmission", "file"] for n in "23"
    ]
    assert set(pages.values()) == {room.feedback("Team A_1")}
