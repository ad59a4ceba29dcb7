import base64
import functools
import io

import numpy as np
import pytest
from PIL import Image

from cs4786lib.display import choice, clicks, draggable, explore, player, plots, slider, toggle
from tests import sweep

POINTS = np.random.default_rng(0).normal(size=(30, 2))

DRAWINGS = {
    "dots": lambda ax: plots.points(ax, POINTS, np.arange(30) % 2, ["a", "b"]),
    "titled": lambda ax: ax.set(title="A", xlabel="x", ylabel="y", xlim=(-3, 3)),
    "image": lambda ax: plots.images(ax, np.eye(16)[:4], captions=list("abcd")),
    "log": lambda ax: ax.loglog([1, 100], [1, 10]),
    "ticks": lambda ax: ax.set_xticks([0.2, 0.7], ["p", "q"]),
    "bars": lambda ax: ax.bar([1, 2], [3, 4]),
    "regions": lambda ax: plots.regions(ax, plots.grid(ax)[:, 0].round().astype(int)),
    "categories": lambda ax: ax.bar(["u", "v"], [1, 2]),
    "colorbar": lambda ax: ax.figure.colorbar(ax.imshow(POINTS)),
    "grid": lambda ax: ax.grid(),
    "tinted": lambda ax: ax.set_facecolor("0.8"),
    "no ticks": lambda ax: ax.tick_params(labelleft=False, left=False),
}


@pytest.mark.parametrize("first", DRAWINGS)
def test_a_fast_frame_equals_a_full_redraw_whatever_came_before(first):
    explorer = explore(figsize=(2, 1.5), what=choice(DRAWINGS, first))(lambda ax, what: what(ax))
    for name in "dots", "titled", first, "image", "bars":
        sweep.put(explorer, "what", name)
        assert explorer.error is None
        assert sweep.differing_pixels(explorer.stage.pixels(), sweep.full_redraw(explorer)[1]) < 10


def test_only_the_data_is_drawn_while_the_scenery_stands_still(monkeypatch):
    @explore(size=slider(1, 9))
    def dots(ax, size):
        plots.points(ax, POINTS, size=size)
        ax.set_title("Still")

    monkeypatch.setattr(dots.stage.canvas, "draw", lambda: pytest.fail("a full draw"))
    before = dots.screen.frame
    sweep.put(dots, "size", 7)
    assert dots.screen.frame != before


def test_it_keeps_its_data_when_later_cells_change_theirs():
    notebook = {"explore": explore, "toggle": toggle, "np": np, "functools": functools}
    exec(
        "X, passed = np.ones(2), np.ones(3)\n"
        "@functools.cache\n"
        "def total(on): return X.sum()\n"
        "@explore(passed, on=toggle())\n"
        "def show(ax, passed, on): return f'{total(on)} {passed.sum()} {on}'\n"
        "X *= 5; passed *= 5; X = total = None",
        notebook,
    )
    sweep.put(notebook["show"], "on", True)
    assert notebook["show"].screen.caption == "2.0 3.0 True"


def test_an_error_shows_in_place_and_the_next_setting_recovers():
    explorer = explore(k=slider(0, 2, 1))(lambda ax, k: 1 / k)
    sweep.put(explorer, "k", 0)
    assert isinstance(explorer.error, ZeroDivisionError)
    assert explorer.screen.problem.startswith("ZeroDivisionError")
    sweep.put(explorer, "k", 2)
    assert (explorer.error, explorer.screen.problem, explorer.screen.caption) == (None, "", "0.5")


def test_readers_without_a_kernel_get_the_first_frame():
    explorer = explore(k=slider(1, 9))(lambda ax, k: ax.plot([0, k]) and None)
    bundle, metadata = explorer._repr_mimebundle_()
    picture = Image.open(io.BytesIO(base64.b64decode(bundle["image/png"])))
    assert np.array_equal(picture, explorer.stage.pixels()[..., :3])
    assert picture.width == pytest.approx(2 * metadata["image/png"]["width"], abs=2)


def test_an_unanswered_task_says_so_in_a_line(capsys):
    @explore()
    def figure(ax):
        raise NotImplementedError

    assert capsys.readouterr().out.startswith("This figure uses your code.")


def test_a_cell_that_was_not_run_is_named_in_a_line(capsys):
    @explore()
    def figure(ax):
        return answer()  # noqa: F821

    assert capsys.readouterr().out.startswith("This figure needs `answer`.")


@pytest.mark.parametrize(
    ("draw", "complaint"),
    [
        (lambda ax, step, start, marks: f"{step}{start}", "marks.* changes nothing"),
        (lambda ax, step, start, marks: f"{start}{marks}{1 / (step - 4)}", "ZeroDivisionError"),
        (lambda ax, step, start, marks: ax.set_title("wide " * 20 * step) and None, "cut off"),
    ],
)
def test_the_sweep_finds_a_faulty_explorer(draw, complaint):
    explorer = explore(step=player(4), start=draggable([[0, 0]]), marks=clicks())(draw)
    with pytest.raises(AssertionError, match=complaint):
        sweep.sweep(explorer)
