"""Explorers: figures that are drawn again whenever the reader moves a control."""

import base64
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython.display import display

from cs4786lib.display import theme
from cs4786lib.display.controls import Knob, Pointer
from cs4786lib.display.snapshot import snapshot
from cs4786lib.display.stage import Stage

HERE = Path(__file__).parent
UNANSWERED = "This figure uses your code. Answer the task above, then run this cell again."
UNDEFINED = "This figure needs `{}`. Run the cell that defines it, then run this cell again."


def _awaited(error: Exception | None) -> str:
    """What the reader must do first, if `error` says only that some code is not there yet."""
    if isinstance(error, NameError) and not isinstance(error, UnboundLocalError):
        return UNDEFINED.format(error.name)
    return UNANSWERED if isinstance(error, NotImplementedError) else ""


class Screen(anywidget.AnyWidget):
    """The picture, its caption, and the handles of the pointers on it."""

    _esm = (HERE / "screen.js").read_text(encoding="utf-8")
    _css = (HERE / "screen.css").read_text(encoding="utf-8")

    frame = traitlets.Bytes().tag(sync=True)
    size = traitlets.List(traitlets.Float()).tag(sync=True)  # in CSS pixels
    caption = traitlets.Unicode().tag(sync=True)
    problem = traitlets.Unicode().tag(sync=True)
    panels = traitlets.Dict().tag(sync=True)  # for each pointer: where its axes are, and limits
    points = traitlets.Dict().tag(sync=True)  # for each pointer: its [x, y] pairs


class Explorer(widgets.VBox):
    """Controls above a figure. Make one with `explore`.

    Attributes
    ----------
    error : the exception that the current setting raised, or None
    """

    def __init__(
        self, draw: Callable, data: tuple, controls: dict[str, Knob | Pointer], stage: Stage
    ) -> None:
        self.draw, self.data = snapshot(draw, data)
        self.stage = stage
        self.knobs = {name: c for name, c in controls.items() if isinstance(c, Knob)}
        self.pointers = {name: c for name, c in controls.items() if isinstance(c, Pointer)}
        self.error: Exception | None = None
        inches = stage.figure.get_size_inches()
        self.screen = Screen(size=(inches * theme.CSS_PIXELS_PER_INCH).tolist())
        self.reset_pointers()
        self.redraw()
        self._first_frame = self._encode("PNG", compress_level=3) if self.screen.frame else b""

        self.screen.observe(self.redraw, "points")
        for knob in self.knobs.values():
            knob.widget.observe(self.redraw, "value")
        super().__init__([self._toolbar(), self.screen])
        self.add_class("cs4786-explorer")

    def _toolbar(self) -> widgets.Box:
        items = []
        for name, knob in self.knobs.items():
            knob.widget.description = knob.widget.description or name.replace("_", " ")
            knob.widget.style.description_width = "initial"
            items.append(widgets.HBox([knob.button, knob.widget]) if knob.button else knob.widget)
        if self.pointers:
            reset = widgets.Button(description="Reset points", icon="undo")
            reset.on_click(self.reset_pointers)
            items.append(reset)
        toolbar = widgets.Box(items)
        toolbar.add_class("cs4786-toolbar")
        return toolbar

    def reset_pointers(self, _: object = None) -> None:
        self.screen.points = {name: pointer.start for name, pointer in self.pointers.items()}

    def settings(self) -> dict[str, Any]:
        """Each control's current value."""
        values = {name: knob.value() for name, knob in self.knobs.items()}
        return values | {n: p.value(self.screen.points[n]) for n, p in self.pointers.items()}

    def redraw(self, _: object = None) -> None:
        screen = self.screen
        with screen.hold_sync():
            try:
                caption = self.stage.render(lambda ax: self.draw(ax, *self.data, **self.settings()))
            except Exception as error:  # shown in place; the next setting may well be fine
                self.error = error
                screen.problem = _awaited(error) or f"{type(error).__name__}: {error}"
                return
            self.error, screen.problem = None, ""
            screen.caption = "" if caption is None else str(caption)
            screen.panels = {name: self._panel(p) for name, p in self.pointers.items()}
            # At this density JPEG looks like PNG, and takes a sixth of the time to encode.
            screen.frame = self._encode("JPEG", quality=90, subsampling=0)

    def _panel(self, pointer: Pointer) -> dict[str, Any]:
        ax = self.stage.axes[pointer.panel]
        return {
            "kind": pointer.kind,
            "box": [float(side) for side in ax.get_position().bounds],
            "limits": [[float(end) for end in ends] for ends in (ax.get_xlim(), ax.get_ylim())],
            "log": [ax.get_xscale() == "log", ax.get_yscale() == "log"],
        }

    def _encode(self, kind: str, **options: int) -> bytes:
        image, file = self.stage.image(), io.BytesIO()
        (image if kind == "JPEG" else image.convert("RGB")).save(file, kind, **options)
        return file.getvalue()

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict, dict]:
        """The live widget, and its first frame for readers who have no kernel."""
        bundle = super()._repr_mimebundle_(**options)
        bundle["text/plain"] = self.screen.problem or self.screen.caption or "An explorer"
        if not self._first_frame:
            return bundle, {}
        bundle["image/png"] = base64.b64encode(self._first_frame).decode()
        return bundle, {"image/png": {"width": round(self.screen.size[0])}}


def explore(
    *data: Any,
    panels: int | tuple[int, int] = 1,
    figsize: tuple[float, float] | None = None,
    widths: Sequence[float] | None = None,
    **controls: Knob | Pointer,
) -> Callable[[Callable], Explorer]:
    """Show the decorated drawing function as an explorer.

    The function receives empty axes (an array of them if there are several `panels`, given as
    columns or as (rows, columns)), then `data`, then each control's value by name. A string that
    it returns becomes the caption::

        @explore(X, k=slider(1, 4))
        def rebuilt(ax, X, k):
            model = pca.fit(X, k)
            plots.points(ax, model.reconstruct(model.transform(X)))
            plots.frame(ax, X)
            return f"{model.shares.sum():.0%} of the variance"

    Frames are fastest while limits and titles stand still, so put changing numbers in the caption.
    The explorer keeps its data and the notebook's variables as they are when its cell runs.
    """
    for name, control in controls.items():
        if not isinstance(control, Knob | Pointer):
            raise TypeError(
                f"{name}={control!r} is not a control. Use slider, choice, toggle, player, "
                "draggable, pointer or clicks; pass data without a name, before the controls."
            )
    rows, columns = (1, panels) if isinstance(panels, int) else panels

    def show(draw: Callable) -> Explorer:
        stage = Stage(columns, rows, figsize or theme.figure_size(columns, rows), widths)
        explorer = Explorer(draw, data, controls, stage)
        if line := _awaited(explorer.error):
            print(line)
        else:
            display(explorer)
        return explorer

    return show
