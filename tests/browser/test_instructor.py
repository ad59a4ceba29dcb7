"""Formgrader, the feedback page, and nbgrader's own commands under the course's settings."""

import base64
import io
import subprocess
import sys

import nbformat
import pytest
from PIL import Image

from tests import toy
from tests.browser.lab import browser, server
from tests.classroom import CS4786, NAME, Classroom, require_sandbox, reweighed, with_essay

SCRIPT = (
    "My reason, $a<b$.\n\n<script>window.ran = 1</script>\n\n"
    '<img src="missing.png" onerror="window.ran = 1"><svg onload="window.ran = 1"></svg>\n\n'
    "</textarea></blockquote><details open ontoggle='window.ran = 1'>x</details>"
)
ANN, PDF = "Ann Lee_1", "Bob Ray_2_assignsubmission_file/a.pdf"


@pytest.fixture
def room(tmp_path):
    require_sandbox()
    return Classroom(tmp_path / "CS 4786 (Spring) [1]")


def nbgrader(folder, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def picture(width):
    file = io.BytesIO()
    Image.new("RGB", (width, 20), "teal").save(file, "png")
    return {"image/png": base64.b64encode(file.getvalue()).decode()}


def illustrated():
    """A notebook with a plot, printed text and a pasted picture, and scripts wherever they fit."""
    notebook = with_essay(toy.submission(f"raise ValueError({SCRIPT!r})"), SCRIPT)
    notebook.cells[
        -1
    ].source += "\n\nThe last word. ![pasted](attachment:my plot.png) ![lost](attachment:gone.png)"
    notebook.cells[-1].attachments = {"my plot.png": picture(41)}
    toy.add(notebook, "plot(X)", before="double")
    toy.find(notebook, "middle").outputs = [output({"text/html": SCRIPT, "text/plain": "A table"})]
    drawing = {"image/svg+xml": '<svg xmlns="http://www.w3.org/2000/svg" width="43" height="9">'}
    drawing["image/svg+xml"] += "<script>window.ran = 1</script></svg>"
    next(cell for cell in notebook.cells if cell.source == "plot(X)").outputs = [
        nbformat.v4.new_output("stream", text=f"ARI 0.93 {SCRIPT}"),
        output(picture(42)),
        output(drawing),
    ]
    notebook.cells.insert(
        0, toy.new_markdown_cell("Updated.", metadata={"tags": ["cs4786-supplied"]})
    )
    return notebook


def output(data):
    return nbformat.v4.new_output("display_data", data)


def assert_shows_her_work(page):
    text = page.inner_text("body")
    places = [text.index(part) for part in ("A table", "ARI 0.93", "def double", "The last word")]
    assert places == sorted(places) and "as submitted" in text and "Updated." not in text
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert [width for width in widths if width] == [42, 43, 41]
    assert page.locator("math").count() and page.evaluate("window.ran") is None


@pytest.fixture
def formgrader(room):
    """Yields a page that can reach nothing else, and Formgrader's address."""
    toy.save(with_essay(toy.master()), room.master)
    room.grade({"Ann Lee_1_assignsubmission_file/a.ipynb": illustrated(), PDF: b"%PDF"})
    with browser() as page, server([*CS4786, "lab", "--instructor"], room.root) as address:
        base, troubles = address.split("/lab")[0], []
        page.goto(address)
        page.get_by_text("Nbgrader", exact=True).wait_for()
        page.goto(f"{base}/formgrader")
        page.route(
            lambda url: not url.startswith((base, "file:")),
            lambda route: (troubles.append(route.request.url), route.abort()),
        )
        page.on("pageerror", lambda error: troubles.append(error.message))
        page.on("response", lambda r: r.status >= 500 and troubles.append(r.url))
        yield page, f"{base}/formgrader"
        assert not troubles


def test_marking_in_formgrader(room, formgrader):
    page, base = formgrader
    with room.gradebook() as book:
        submission = book.find_submission_notebook(NAME, NAME, ANN).id

    def visit():
        page.goto(f"{base}/submissions/{submission}/")
        page.wait_for_function("formgrader.grades?.loaded && formgrader.comments.loaded")
        page.evaluate("$.fx.off = true")  # or a click may land while the page glides to an input

    def enter(box, text):
        with page.expect_response(lambda r: r.request.method == "PUT") as saved:
            page.fill(box, text)
            page.locator(box).blur()
        return saved.value.ok

    visit()
    assert_shows_her_work(page)
    assert enter("input#why", "4") and enter("#why-comment", "**Well** put: $x^2$")
    refusals = []
    page.on("dialog", lambda dialog: (refusals.append(dialog.message), dialog.dismiss()))
    page.fill("input#why", "40")
    page.locator("input#why").blur()
    assert page.input_value("input#why") == "4" and "40 was not saved" in refusals[0]
    for name in "Full credit", "No credit":
        with page.expect_response(lambda r: r.request.method == "PUT" and r.ok):
            page.get_by_role("button", name=name).first.click()
    page.keyboard.press("Control+Shift+F")
    page.get_by_text("Submission flagged").wait_for()
    page.locator(".help").click()
    page.get_by_text("Flag the submission").wait_for()
    assert room.scores()[ANN] == "11"

    room.grade()
    page.goto((room.work / "feedback" / ANN / NAME / f"{NAME}.html").as_uri())
    assert_shows_her_work(page)
    assert "11 of 15" in page.inner_text("body") and "Flagged" not in page.inner_text("body")
    assert page.inner_text(".comment strong") == "Well" and page.locator("script").count() == 0

    toy.save(with_essay(reweighed("middle_visible", 2)), room.master)
    room.grade()
    visit()
    assert "marked 0 of 1, and is now worth 2" in page.inner_text("#standing")
    page.get_by_role("button", name="Accept the scores shown").click()
    page.get_by_text("11 of 16").wait_for()

    visit()  # and while this page is open, she hands in again
    room.grade({"Ann Lee_1_assignsubmission_file/a.ipynb": with_essay(toy.submission(), "New.")})
    assert not enter("input#why", "5") and room.scores()[ANN] == ""
    page.get_by_text("That was not saved").wait_for()


def test_no_button_gives_a_traceback(room, formgrader):
    page, base = formgrader

    def press(address, row, button):
        page.goto(f"{base}/{address}")
        page.locator("tr", has_text=row).locator(f"td.{button} a").click()
        said = page.locator(".modal-content").text_content()
        assert "Traceback" not in said and "None, None" not in page.inner_text("body")
        return said

    first, second = "manage_assignments", f"manage_submissions/{NAME}"
    assert "Success" in press(first, NAME, "assign")
    assert page.locator(".alert-warning").count() == 0
    assert "it is a PDF" in press(second, "Bob", "autograde")
    for place in (first, NAME), (second, "Lee, Ann"):
        assert "--feedback" in press(*place, "release-feedback")

    page_before = room.feedback(ANN)
    changed = with_essay(toy.master())
    changed.cells.append(toy.answer("half", "def half(x):", "return x / 2"))
    toy.save(changed, room.master)
    for place in (first, NAME), (second, "Lee, Ann"):
        assert "out of date" in press(*place, "generate-feedback")
    assert "--accept-tasks" in press(second, "Lee, Ann", "autograde")
    assert room.feedback(ANN) == page_before
    room.master.write_text(room.master.read_text().replace("HIDDEN", "HIDEN"))
    assert "misspelled" in press(first, NAME, "assign")


def test_nbgraders_commands_take_the_safe_path(room):
    prying = toy.submission(double=f"open({str(room.master)!r}).close(); return 2 * x")
    toy.save(prying, room.work / "submitted/ann" / NAME / "hw (1).ipynb")
    (room.work / "submitted/ann" / NAME / "timestamp.txt").write_text("2027-02-02 10:00:00 UTC")
    (room.work / "submitted/bob" / NAME).mkdir(parents=True)
    (room.work / "submitted/bob" / NAME / f"{NAME}.ipynb").write_text("{")
    for command in "autograde", "generate_feedback", "generate_assignment":
        result = nbgrader(room.root, command, NAME)
        assert result.returncode == 0, result.stderr
    assert room.scores() == {"ann": "3", "bob": ""}
    assert "FileNotFoundError" in room.feedback("ann")
    assert toy.HIDDEN_INPUT not in room.feedback("ann")
    with room.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate="2027-02-01 10:00:00 UTC")
    assert "Handed in late" in room.rows()["ann"]["note"]
    assert "Graded 0 new" in room.grade()

    room.master.write_text(room.master.read_text().replace("HIDDEN", "HIDEN"))
    assert "misspelled" in nbgrader(room.root, "generate_assignment", NAME, "--force").stderr


def test_a_round_trip_through_nbgraders_exchange(room, tmp_path_factory):
    exchange, home = tmp_path_factory.mktemp("exchange"), tmp_path_factory.mktemp("home")
    shared = f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(home / 'cache')!r}\n"
    with (room.root / "nbgrader_config.py").open("a") as config:
        config.write(f"c = get_config()\n{shared}")
    (home / "nbgrader_config.py").write_text(f"{shared}c.CourseDirectory.course_id = 'cs4786'")

    def run(folder, *commands):
        for command in commands:
            result = nbgrader(folder, command, NAME)
            assert result.returncode == 0, result.stderr

    run(room.root, "generate_assignment", "release_assignment")
    run(home, "fetch_assignment")
    toy.save(toy.submission(double="return x * x"), home / NAME / f"{NAME}.ipynb")
    run(home, "submit")
    run(room.root, "collect")
    room.grade()
    run(room.root, "release_feedback")
    run(home, "fetch_feedback")
    assert "6 of 10 points" in next(home.glob(f"{NAME}/feedback/*/*.html")).read_text("utf-8")
