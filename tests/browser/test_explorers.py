"""Explorers in JupyterLab: by mouse, keys and finger, and when the kernel is busy or gone."""

import contextlib
import sys

import pytest

from tests.browser.lab import Lab, browser, server

COMMAND = [sys.executable, "-m", "cs4786lib", "lab"]
EVERY_CONTROL = """\
# Explorer: one of each control.
import os, time
from cs4786lib.display import *
@explore(
    step=player(3, seconds=0.1),
    size=slider(0.1, 10.0, 1.5, log=True, label="a rather long label for the size (mm)"),
    kind=choice(["large", "small", "medium"]),
    on=toggle(),
    marks=clicks(),
)
def show(ax, step, size, kind, on, marks):
    ax.set(xlim=(1, 100), ylim=(0, 4), xscale="log")
    while os.path.exists("busy"): time.sleep(0.05)
    if step == 2: raise ValueError("<b>no</b>")
    return f"step {step}, size {size}, {kind}, {on}, marks {marks.round().tolist()}"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explorers")


@pytest.fixture(scope="module")
def lab(folder):
    with browser(has_touch=True) as page, server(COMMAND, folder) as address:
        yield Lab(page, address)


@pytest.fixture
def cell(lab):
    cell = lab.new(EVERY_CONTROL).locator(".cs4786-explorer")
    cell.get_by_text("step 0, size 1.5, large, False, marks []").wait_for()
    yield cell
    lab.close()


@contextlib.contextmanager
def changes(cell):
    """Require that the block changes the picture and the caption of the explorer in `cell`."""
    from playwright.sync_api import expect

    image, caption = cell.locator(".cs4786-frame[data-frame]"), cell.locator(".cs4786-caption")
    image.scroll_into_view_if_needed()
    frame, text = image.get_attribute("data-frame"), caption.inner_text()
    pixels = image.screenshot()
    yield
    expect(image).not_to_have_attribute("data-frame", frame)
    expect(caption).not_to_have_text(text)
    assert image.screenshot() != pixels


def shows_its_picture(lab, text):
    cell = lab.go_to(text)
    cell.get_by_text("This is a still picture").wait_for()
    picture = cell.get_by_role("img", name="Explorer:")
    assert picture.evaluate("image => image.naturalWidth") > 1000
    assert not lab.page.get_by_text("model not found").count()
    assert not cell.locator(".cs4786-explorer").count()


def test_a_lecture_opens_with_its_figures_and_then_its_controls_change_them(lab):
    lab.open("lectures/01_pca.ipynb")
    shows_its_picture(lab, "def rebuild")
    assert lab.go_to("def rebuild").locator(".jp-InputPlaceholder").is_visible()
    lab.page.wait_for_function(
        "jupyterapp.shell.currentWidget.model.metadata.language_info.version"
    )
    lab.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")
    lab.run_all()
    assert not lab.errors()
    mouse, keyboard = lab.page.mouse, lab.page.keyboard
    lab.go_to("wardrobe =").get_by_role("img", name="Figure:").wait_for()

    cell = lab.go_to("def rebuild")
    with changes(cell):
        cell.get_by_role("slider").press("ArrowRight")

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

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    shows_its_picture(lab, "def turn_the_line")
    lab.close()


def test_a_saved_lecture_is_live_after_a_reload_and_still_after_a_new_server(lab, tmp_path):
    page, path = lab.page.context.new_page(), "lectures/01_pca.ipynb"
    with server(COMMAND, tmp_path) as address:
        other = Lab(page, address)
        other.open(path)
        other.run_all()
        other.command("docmanager:save")
        other = Lab(page, f"{address}&reset")
        other.open(path)
        with changes(cell := other.go_to("def rebuild")):
            cell.get_by_role("slider").press("ArrowRight")
    page.close()
    page = lab.page.context.new_page()
    assert "widget-view" in (tmp_path / "my_course" / path).read_text("utf-8")
    with server(COMMAND, tmp_path) as address:
        other = Lab(page, address)
        other.open(path)
        shows_its_picture(other, "def rebuild")
        other.run_all()  # as the picture's line says
        with changes(cell := other.go_to("def rebuild")):
            cell.get_by_role("slider").press("ArrowRight")
    page.close()


def test_play_and_clicks(lab, cell):
    cell.locator(".cs4786-panel").click()
    cell.get_by_text("marks [[10.0, 2.0]]").wait_for()
    cell.locator(".cs4786-cursor").press("Enter")
    cell.get_by_text("[[10.0, 2.0], [10.0, 2.0]]").wait_for()
    cell.get_by_role("button", name="Play step").click()
    cell.get_by_text("step 3").wait_for()
    cell.get_by_role("slider", name="step").press("ArrowLeft")
    cell.get_by_text("ValueError: <b>no</b>").wait_for()


def test_keys_stay_in_a_control_but_shift_enter_goes_on(lab, cell):
    before = [(each["cell_type"], each["source"]) for each in lab.cells()]
    cell.get_by_role("combobox", name="kind").press_sequentially("sm")
    cell.get_by_text("small, False").wait_for()
    lab.page.keyboard.press("ArrowDown")
    cell.get_by_role("checkbox", name="on").press("Space")
    cell.get_by_text("medium, True").wait_for()
    for control in cell.locator("input, button").all():
        control.press_sequentially("mddab")
    assert [(each["cell_type"], each["source"]) for each in lab.cells()] == before
    cell.get_by_role("slider", name="step").press("Shift+Enter")
    lab.page.wait_for_function("jupyterapp.shell.currentWidget.content.activeCellIndex === 1")


def test_a_busy_kernel_shows_and_the_last_thing_done_wins(lab, cell, folder):
    cell.locator(".cs4786-panel").click()
    cell.get_by_text("marks [[10.0, 2.0]]").wait_for()
    for busy in (flags := [folder / "my_course" / place / "busy" for place in ("", "lectures")]):
        busy.touch()
    for _ in range(3):
        cell.locator(".cs4786-panel").click()
    cell.get_by_role("button", name="Reset points").click()
    cell.get_by_role("slider", name="size").press("End")
    cell.get_by_text("Waiting for the kernel").wait_for()
    for busy in flags:
        busy.unlink()
    cell.get_by_text("size 10.0, large, False, marks []").wait_for()
    cell.get_by_text("Waiting for the kernel").wait_for(state="hidden")


def test_a_swipe_scrolls_and_a_tap_clicks(lab, cell):
    panel = cell.locator(".cs4786-panel")
    panel.tap()  # first, since a tap during a swipe's glide only stops it
    cell.get_by_text("marks [[10.0, 2.0]]").wait_for()
    lab.page.set_viewport_size({"width": 800, "height": 500})
    panel.scroll_into_view_if_needed()
    box, touch = panel.bounding_box(), lab.page.context.new_cdp_session(lab.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, down in ("Start", 0), *(("Move", 15 * n) for n in range(1, 8)), ("End", None):
        points = [] if down is None else [{"x": x, "y": y + down}]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    moved = "([el, y]) => el.getBoundingClientRect().y > y + 30"
    lab.page.wait_for_function(moved, arg=[panel.element_handle(), box["y"]])
    lab.page.set_viewport_size({"width": 1280, "height": 1000})
    cell.get_by_role("checkbox", name="on").press("Space")
    cell.get_by_text("True, marks [[10.0, 2.0]]").wait_for()


@pytest.mark.parametrize("width", [390, 640])  # a phone, and a laptop at 200%
def test_nothing_is_cut_off_on_a_narrow_screen(lab, cell, width):
    lab.page.set_viewport_size({"width": width, "height": 800})
    parts = "el => [el, ...el.querySelectorAll('.cs4786-toolbar *:not(option, label), canvas')]"
    fit = f"""([el, width]) => ({parts})(el).every((part) => {{
        const {{ left, right }} = part.getBoundingClientRect();
        return left >= 0 && right <= Math.min(width, el.getBoundingClientRect().right + 1);
    }}) && el.querySelector('canvas').clientWidth > 0.65 * width"""
    lab.page.wait_for_function(fit, arg=[cell.element_handle(), width])
    lab.page.set_viewport_size({"width": 1280, "height": 1000})


def test_every_control_and_the_figure_have_a_name(cell):
    lines = [line.strip() for line in cell.aria_snapshot().splitlines()]
    for role in "slider", "button", "combobox", "checkbox", "img", "group":
        found = [line for line in lines if line.lstrip("- '").startswith(role)]
        assert found and all('"' in line for line in found), lines
    assert cell.get_by_role("slider", name="size").get_attribute("aria-valuetext") == "1.5"
    assert cell.get_by_role("img", name="Explorer: one of each control. step 0").count()
