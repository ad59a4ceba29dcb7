"""Moves every control of an explorer, as a reader might."""

import gc
import io
import itertools
import warnings

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from cs4786lib.display.explorer import Explorer


def explorers():
    return [thing for thing in gc.get_objects() if type(thing) is Explorer]


def stops(knob):
    """The positions of a choice's options, a toggle's two states, or a slider's ends and middle."""
    last = len(knob.values) - 1
    return list(range(last + 1)) if knob.kind == "choice" else sorted({0, last // 2, last})


def gestures(explorer, name, places=((0.3, 0.7), (0.62, 0.45), (1.0, 0.0))):
    """A pointer's values after a click, a drag onward, and a drag into a corner."""
    panel, points = explorer.screen.panels[name], explorer.pointers[name].start
    for place in places:
        point = [
            low * (high / low) ** part if log else low + part * (high - low)
            for (low, high), log, part in zip(panel["limits"], panel["log"], place, strict=True)
        ]
        points = [*points, point] if panel["kind"] == "add" else [point, *points[1:]]
        yield points


def put(explorer, name, value):
    explorer.move({name: explorer.controls[name].position(value)})


def full_redraw(explorer):
    """The current setting on a brand-new figure, drawn the ordinary way."""
    stage = explorer.stage
    frozen = not stage.figure.get_constrained_layout()
    figure = Figure(
        stage.figure.get_size_inches(), stage.figure.dpi, layout="none" if frozen else "constrained"
    )
    canvas = FigureCanvasAgg(figure)
    axes = figure.subplots(**stage.grid, squeeze=False).ravel()
    if frozen:
        for ax, original in zip(axes, stage.axes, strict=True):
            ax.set_position(original.get_position(original=True))
            ax.set_in_layout(True)
    explorer.draw(axes[0] if len(axes) == 1 else axes, *explorer.data, **explorer.settings())
    canvas.draw()
    return figure, np.asarray(canvas.buffer_rgba())


def differing_pixels(a, b):
    a, b = a[..., :3], b[..., :3]
    return (
        0 if np.array_equal(a, b) else int(((np.maximum(a, b) - np.minimum(a, b)) > 40).sum()) // 3
    )


def sweep(explorer, captioned=False):
    title = explorer.draw.__name__
    controls = {name: stops(knob) for name, knob in explorer.knobs.items()}
    start = explorer.screen.start
    effective = set()

    def where():
        return f"explorer `{title}` at {explorer.settings()}"

    def move(setting):
        for name, value in setting.items():
            before = explorer.screen.frame, explorer.screen.caption
            explorer.move({name: value})
            if explorer.error:
                raise AssertionError(f"{where()} raised {explorer.error!r}") from explorer.error
            assert explorer.screen.caption or not captioned, f"{where()} returns no caption"
            if before != (explorer.screen.frame, explorer.screen.caption):
                effective.add(name)

    def inspect():
        figure, pixels = full_redraw(explorer)
        wrong = differing_pixels(explorer.stage.pixels(), pixels)
        assert wrong <= 40, f"{where()}: {wrong} pixels differ from a full redraw"
        drawn, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.02)
        assert page.contains(*drawn.min) and page.contains(*drawn.max), (
            f"{where()}: text is cut off"
        )

    explorer.move(start | explorer.saved)
    if explorer.error:
        raise AssertionError(f"{where()} raised {explorer.error!r}") from explorer.error
    saved = np.asarray(Image.open(io.BytesIO(explorer._saved_frame)))
    assert differing_pixels(explorer.stage.pixels(), saved) <= 40, f"{where()}: saved frame changed"
    explorer.move(start)

    controls |= {name: list(gestures(explorer, name)) for name in explorer.pointers}
    for name, values in controls.items():
        values = [value for value in values if value != start[name]]
        for value in values:
            move({name: value})
            if value is values[-1] or explorer.controls[name].kind == "choice":
                inspect()
        move({name: start[name]})

    ends = [(values[0], values[-1]) for values in controls.values()]
    corners = list(itertools.product(*ends))
    corners = corners if len(corners) <= 8 else [*corners[:: len(corners) // 8 + 1], corners[-1]]
    for corner in corners:
        move(dict(zip(controls, corner, strict=True)))
        if corner in (corners[0], corners[-1]):
            inspect()
    move(start)
    idle = set(controls) - effective
    assert not idle, f"explorer `{title}`: {idle} changes nothing"


def sweep_all(unanswered=False):
    """Sweep each explorer in this process. In an `unanswered` assignment, some have no picture."""
    with warnings.catch_warnings(action="error"):
        for explorer in explorers():
            if not (unanswered and isinstance(explorer.error, NotImplementedError)):
                sweep(explorer, captioned=True)
