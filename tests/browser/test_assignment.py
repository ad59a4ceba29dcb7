"""Working on an assignment in JupyterLab: the score button, downloads and updates."""

import json
import shutil
import sys

import nbformat
import pytest

from cs4786lib.checks import quiet
from cs4786lib.course import release
from tests import toy
from tests.browser.lab import Lab, browser, server

PATH = "assignments/hw00_toy/hw00_toy.ipynb"
RIGHT, WRONG = "def middle(X):\n    return X.mean()", "def middle(X):\n    return X.sum()"
COMMAND = [sys.executable, "-m", "cs4786lib", "lab"]


def publish(root, hint="Average them."):
    master = toy.master()
    visible = toy.find(master, "middle_visible")
    visible.source = visible.source.replace("Average them.", hint)
    button = toy.cell("score", "from cs4786lib.course.button import score_button\nscore_button()")
    button.metadata.tags = ["display"]
    master.cells.append(button)
    path = toy.save(master, root / "solutions/hw00_toy/hw00_toy.ipynb")
    (root / PATH).write_bytes(release.generate(path))


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    toy.make_course(root)
    publish(root)
    return root


@pytest.fixture(scope="module")
def jupyter(root):
    with browser() as page, server(COMMAND, root) as address:
        yield Lab(page, address), address


class Tab:
    """The assignment at `path`, open in `lab`, with its button showing."""

    def __init__(self, lab, path):
        self.lab, self.path, self.page = lab, path, lab.page
        lab.open(path)
        self.box = lab.run("score_button()").locator(".cs4786-score")
        self.button = self.box.get_by_role("button", name="Score my notebook")
        self.button.wait_for()

    def answer(self, source):
        self.lab.edit("def middle", source)

    def score(self):
        self.button.click()
        self.box.get_by_text("Scoring…").wait_for(state="hidden")
        return self.box.inner_text()

    def downloaded(self, press):
        with self.page.expect_download() as download:
            press()
        return download.value.suggested_filename, nbformat.read(download.value.path(), 4)


@pytest.fixture
def tab(jupyter, root, request):
    """A fresh copy of the assignment for each test."""
    lab, path = jupyter[0], f"{request.node.name}.ipynb"
    shutil.copy(root / PATH, root / "my_course" / path)
    yield Tab(lab, path)
    lab.close()


def test_from_0_through_a_hint_to_full_marks(tab):
    assert "0 of 10 points" in tab.score().splitlines()
    tab.answer(WRONG)
    tab.box.get_by_text("You have changed the notebook since this score").wait_for()
    tab.lab.run("import checks")
    tab.lab.run("def middle")
    tab.lab.run("def small").get_by_text("✗ Average them.").wait_for()
    assert "Average them." in tab.score()
    tab.answer(RIGHT)
    tab.lab.edit("def double", "def double(x):\n    return 2 * x")
    table = tab.score()
    assert "10 of 10 points" in table and "You have changed" not in table


def test_both_kinds_of_download_give_what_is_on_screen(tab):
    def file_menu():
        tab.page.get_by_role("menuitem", name="File", exact=True).click()
        tab.page.get_by_role("menuitem", name="Download", exact=True).click()

    def file_list():
        tab.lab.command("filebrowser:go-to-path", path=tab.path)
        tab.page.locator(".jp-DirListing-item", has_text=tab.path).click(button="right")
        tab.page.get_by_role("menuitem", name="Download", exact=True).click()

    for source, press in (RIGHT, file_menu), (WRONG, file_list):
        tab.answer(source)
        assert toy.find(tab.downloaded(press)[1], "middle").source == source


def test_it_offers_exactly_what_it_scored(tab):
    tab.answer(RIGHT)
    assert "3 of 10 points" in tab.score()
    tab.answer(WRONG)
    name, notebook = tab.downloaded(tab.box.get_by_text("Download what was scored").click)
    nbformat.validate(notebook)
    assert (name, toy.find(notebook, "middle").source) == (tab.path, RIGHT)


def test_each_of_two_tabs_scores_its_own_cells_and_the_other_saves_nothing(tab, jupyter, root):
    tab.lab.command("docmanager:save")
    page = tab.page.context.new_page()
    address = jupyter[1].replace("/lab/tree", "/lab/workspaces/other/tree")
    other = Lab(page, address)
    other.open(tab.path)
    box = other.go_to("score_button()").locator(".cs4786-score")  # the same widget, seen twice
    for n in range(3):
        tab.answer(f"{RIGHT}  # {n}")
        assert "3 of 10 points" in tab.score() and "3 of 10" not in box.inner_text()
        box.get_by_role("button", name="Score my notebook").click()
        box.get_by_text("Scoring…").wait_for(state="hidden")
        assert "0 of 10 points" in box.inner_text() and "3 of 10 points" in tab.box.inner_text()
    page.close()
    saved = nbformat.read(root / "my_course" / tab.path, 4)
    assert toy.find(saved, "middle").source == f"{RIGHT}  # 2"


def test_after_a_restart_it_says_so_until_its_cell_is_run(tab):
    tab.score()
    tab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    tab.lab.go_to("score_button()").get_by_text("needs a running kernel").wait_for()
    tab.lab.wait_for_kernel()
    assert not tab.button.count() and not tab.page.get_by_text("0 of 10 points").count()
    tab.answer(RIGHT)
    tab.lab.run("score_button()")
    assert "3 of 10 points" in tab.score()


def test_a_press_while_a_cell_runs_shows_at_once(tab, root):
    go = root / "go"
    tab.answer(f"{RIGHT}\nimport os, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.1)")
    tab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    press = "el => (el.querySelector('button').click(), el.innerText)"
    assert "Scoring…" in tab.box.evaluate(press)
    go.touch()
    tab.box.get_by_text("3 of 10 points").wait_for()


def test_thirty_presses_in_a_row(tab):
    for n in range(30):
        tab.answer(RIGHT if n % 2 else WRONG)
        assert f"{3 * (n % 2)} of 10 points" in tab.score().splitlines()
    tab.answer(WRONG)
    tab.button.evaluate("button => { for (let n = 0; n < 30; n++) button.click() }")
    tab.box.get_by_text("0 of 10 points").wait_for()
    assert not tab.page.locator(".jp-Dialog").count()


def test_it_follows_a_notebook_that_is_moved_and_renamed(tab, root):
    (root / "my_course" / "elsewhere").mkdir()
    rename = "([a, b]) => jupyterapp.serviceManager.contents.rename(a, b)"
    tab.page.evaluate(rename, [tab.path, "elsewhere/my answers.ipynb"])
    tab.answer(RIGHT)
    table = tab.score()
    assert "3 of 10 points" in table and "Scored my answers.ipynb" in table


@pytest.mark.parametrize("show", ["print", "display"])
def test_a_loop_that_shows_without_end_does_not_flood_the_page(tab, show):
    limit = "from cs4786lib.checks import failure\nfailure.CPU_SECONDS = 0.5"
    tab.answer(f"{limit}\ndef middle(X):\n    while True: {show}(1)")
    tab.lab.run("import checks")
    tab.lab.run("def middle")
    cell = tab.lab.run("def small")
    cell.get_by_text("ran out of time").last.wait_for()
    assert quiet.CUT in cell.inner_text() and len(json.dumps(tab.lab.cells())) < 20_000


def test_after_an_update_her_notebook_has_the_new_rule_and_says_so(jupyter, tmp_path):
    toy.make_course(tmp_path)
    publish(tmp_path)
    page = jupyter[0].page.context.new_page()
    with server(COMMAND, tmp_path) as address:
        tab = Tab(Lab(page, address), PATH)
        tab.answer(WRONG)
        publish(tmp_path, "A better hint.")
        table = tab.score()
        assert "A better hint." in table and "The course has corrected this assignment" in table
        page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
    page.close()
    page = jupyter[0].page.context.new_page()
    with server(COMMAND, tmp_path) as address:
        tab = Tab(Lab(page, address), PATH)
        tab.lab.go_to("The course corrected").locator("li", has_text="Toy: test").wait_for()
        text = [cell["source"] for cell in tab.lab.cells()[1:]]
        assert WRONG in text and any("A better hint." in source for source in text)
        assert "has corrected" not in tab.score()
    page.close()
