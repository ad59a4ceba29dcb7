"""Lectures as slides, at 1280 × 720."""

import re
import sys

import nbformat
import pytest

from cs4786lib.course import folding
from tests.browser import decks
from tests.browser.lab import Lab, browser, server


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    command, folder = [sys.executable, "-m", "cs4786lib", "lab"], tmp_path_factory.mktemp("slides")
    size = {"width": 1280, "height": 720}
    with browser(viewport=size) as page, server(command, folder) as address:
        yield Lab(page, address)


def test_the_arrow_reaches_everything_in_order_and_it_all_fits(jupyter, deck):
    jupyter.open(f"lectures/{deck.name}")  # it has not been run, so presenting runs it
    steps = list(decks.walk(jupyter))
    assert not jupyter.errors()
    jupyter.close()
    assert [step["step"][0] for step in steps] == list(range(1, len(steps) + 1))
    slides = [step for step in steps if step["complete"]]
    assert [block for slide in slides for block in slide["blocks"]] == list(
        range(steps[0]["count"])
    )
    assert not [step["text"] for step in steps if not step["fits"] or step["scale"] < 0.8]

    text, cells = "\n".join(slide["text"] for slide in slides), nbformat.read(deck, 4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    explorers = sum(cell.source.count("@explore(") for cell in code)
    pictures = sum("image/png" in out.get("data", ()) for cell in code for out in cell.outputs)
    assert sum(slide["explorers"] for slide in slides) == explorers
    assert sum(slide["figures"] for slide in slides) == pictures - explorers
    assert not re.search(r"\\(frac|sum|top|tag)|\$\$|This is a still picture", text)
    for cell in code:
        assert (cell.source.splitlines()[0] in text) != bool(folding.description(cell.source))


def test_an_explorer_is_live_and_an_answer_waits_for_a_key(jupyter):
    page = jupyter.page
    jupyter.open("lectures/01_pca.ipynb")
    jupyter.go_to("def rebuild")
    decks.present(jupyter)  # from the selected cell
    deck = page.locator(".cs4786-deck")
    slider = deck.get_by_role("slider", name="k")
    deck.get_by_text("3 of 784 numbers").wait_for()
    step = decks.state(jupyter)["step"]
    slider.press("ArrowRight")
    deck.get_by_text("4 of 784 numbers").wait_for()
    assert decks.state(jupyter)["step"] == step
    slider.click()  # after the mouse, the arrows turn the slides again
    page.wait_for_function("document.activeElement.matches('.cs4786-deck')")
    page.keyboard.press("ArrowRight")
    shown = decks.state(jupyter)["text"]
    assert "Go slowly" in shown and "What happens" not in shown
    page.keyboard.press("PageDown")
    assert "A handful of numbers" in decks.state(jupyter)["text"]
    page.keyboard.press("Escape")
    deck.wait_for(state="detached")
    assert {cell["cell_type"] for cell in jupyter.cells()} == {"code", "markdown"}
    assert not jupyter.go_to("def rebuild").get_by_text("3 of 784 numbers", exact=True).count()
    jupyter.close()
