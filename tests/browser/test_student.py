"""A student's path through the course, in JupyterLab, in Chromium."""

import sys

import pytest

from cs4786lib.grading import notebooks
from cs4786lib.grading.assignment import Assignment
from tests.browser.lab import Lab, browser, server
from tests.paths import COURSE


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("student")


@pytest.fixture(scope="module")
def lab(folder):
    with browser() as page, server([sys.executable, "-m", "cs4786lib", "lab"], folder) as address:
        yield Lab(page, address)


def test_it_opens_on_the_welcome_page_without_nbgraders_menus(lab):
    assert lab.cells()[0]["source"].startswith("# Welcome")
    menus = lab.page.locator(".lm-MenuBar-itemLabel").all_inner_texts()
    assert "File" in menus and "Nbgrader" not in menus
    assert lab.page.get_by_text("Validate", exact=True).count() == 0


def test_a_real_assignment_goes_from_0_to_100(lab):
    lab.open("assignments/hw01_pca/hw01_pca.ipynb")
    box = lab.run("score_button()").locator(".cs4786-score")
    box.get_by_role("button", name="Score my notebook").click()
    box.get_by_text("0 of 100 points", exact=True).wait_for()
    for task in Assignment.of(notebooks.read(COURSE.masters["hw01_pca"])).tasks:
        lab.edit(f"def {task.functions[0]}(", task.answer.source)
    lab.go_to("score_button()").get_by_role("button", name="Score my notebook").click()
    box.get_by_text("100 of 100 points").wait_for()


def test_no_settings_went_into_the_home_folder(lab, folder):
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    lab.page.locator("body[data-jp-theme-light=false]").wait_for(state="attached")
    assert list((folder / "my_course" / ".jupyter" / "settings").rglob("themes.*"))
    assert not (folder / "home" / ".jupyter").exists()
