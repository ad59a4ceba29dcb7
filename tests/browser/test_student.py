"""A student's path through the course, in JupyterLab, in Chromium."""

import contextlib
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


@contextlib.contextmanager
def changes(cell):
    """Require that the block changes the picture and the caption of the explorer in `cell`."""
    from playwright.sync_api import expect

    image, caption = cell.locator(".cs4786-frame[data-frame]"), cell.locator(".cs4786-caption")
    image.scroll_into_view_if_needed()
    source, text, pixels = (
        image.get_attribute("data-frame"),
        caption.inner_text(),
        image.screenshot(),
    )
    yield
    expect(image).not_to_have_attribute("data-frame", source)
    expect(caption).not_to_have_text(text)
    assert image.screenshot() != pixels


def test_it_opens_on_the_welcome_page_without_nbgraders_menus(lab):
    assert lab.cells()[0]["source"].startswith("# Welcome")
    menus = lab.page.locator(".lm-MenuBar-itemLabel").all_inner_texts()
    assert "File" in menus and "Nbgrader" not in menus
    assert lab.page.get_by_text("Validate", exact=True).count() == 0


def test_a_lecture_runs_and_its_controls_change_the_picture(lab):
    lab.open("lectures/01_pca.ipynb")
    lab.run_all()
    assert not lab.errors()
    mouse, keyboard = lab.page.mouse, lab.page.keyboard

    cell = lab.go_to("def rebuild")
    with changes(cell):
        cell.locator(".noUi-handle").focus()
        keyboard.press("ArrowRight")

    cell = lab.go_to("def turn_the_line")
    with changes(cell):
        cell.locator(".cs4786-handle").hover()
        mouse.down()
        box = cell.locator(".cs4786-panel").bounding_box()
        mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2 - 1, steps=5)
        mouse.up()
    cell.get_by_text("At 0°").wait_for()  # level with the origin, so the coordinates are right
    with changes(cell):
        keyboard.press("Shift+ArrowUp")
    cell.get_by_role("button", name="Reset points").click()
    cell.get_by_text("At 63°").wait_for()


def test_play_and_clicks(lab):
    lab.command("notebook:create-new", kernelName="python3")
    lab.wait_for_kernel()
    lab.edit(
        "",
        "from cs4786lib.display import *\n"
        "@explore(step=player(3, seconds=0.1), marks=clicks())\n"
        "def show(ax, step, marks):\n"
        "    ax.set(xlim=(1, 100), ylim=(0, 4), xscale='log')\n"
        "    if step == 2: raise ValueError('<b>no</b>')\n"
        "    return f'step {step}, marks {marks.round().tolist()}'",
    )
    cell = lab.run("def show")
    cell.locator(".cs4786-panel").click()
    cell.get_by_text("step 0, marks [[10.0, 2.0]]").wait_for()
    cell.locator(".cs4786-cursor").focus()
    lab.page.keyboard.press("Enter")
    cell.get_by_text("[[10.0, 2.0], [10.0, 2.0]]").wait_for()
    cell.locator(".widget-play button").first.click()
    cell.get_by_text("step 3").wait_for()
    cell.locator(".noUi-handle").focus()
    lab.page.keyboard.press("ArrowLeft")
    cell.get_by_text("ValueError: <b>no</b>").wait_for()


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


def test_a_lecture_is_presented_as_slides_with_its_explorers_live(lab):
    lab.open("lectures/01_pca.ipynb")
    cell = lab.go_to("def change_units")
    lab.command("deck:start")
    lab.page.locator("body[data-jp-deck-mode=presenting]").wait_for(state="attached")
    lab.page.get_by_role("heading", name="Principal component analysis").wait_for(state="hidden")
    with changes(cell):
        cell.locator(".noUi-base").click()
    lab.command("deck:stop")
