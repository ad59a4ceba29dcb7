"""From moving a control to seeing the new picture, in JupyterLab in Chromium."""

import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.report import Report
from benchmarks.timing import duration
from tests.browser.lab import Lab, browser, server

# Presses a key on a control, and waits for the first repaint after a new picture has been decoded.
PRESS = """async (control, [key, keyCode]) => {
    const cell = control.closest(".jp-Cell");
    const picture = () => cell.querySelector("canvas, img");
    const source = () => picture()?.dataset.frame ?? picture()?.src;
    await new Promise((wake) => setTimeout(wake, 50 + 17 * Math.random())); // at any phase
    const before = source(), start = performance.now();
    control.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode, bubbles: true }));
    if (control.type === "range") { // the browser's own slider heeds only real keys
        control.stepUp(keyCode - 38);
        control.dispatchEvent(new Event("input"));
    }
    let watcher;
    const changed = await new Promise((answer) => {
        watcher = new MutationObserver(() => source() && source() !== before && answer(true));
        watcher.observe(cell, { subtree: true, childList: true, attributes: true });
        setTimeout(answer, 2000, false);
    });
    watcher.disconnect();
    if (!changed) return null;
    await picture().decode?.().catch(() => null); // a canvas is marked only once it is decoded
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""
SAME_DRAWING = """\
import numpy as np
from ipywidgets import interact
from cs4786lib.display import explore, plots, slider
X = np.random.default_rng(0).normal(size=(1000, 2))
def draw(axes, k):
    for ax in axes:
        plots.points(ax, X * k / 20, np.arange(1000) % 3)
        plots.frame(ax, X, ("x", "y"))
"""
WAYS = {
    "explore": "_ = explore(panels=2, k=slider(1, 40, 20))(draw)",
    "interact": "_ = interact(lambda k: draw(plots.axes(2, layout='none'), k), k=(1, 40))",
}


def _waits(cell: Any, presses: int) -> list[float]:
    cell.locator("canvas[data-frame], img").first.scroll_into_view_if_needed()
    waits = []
    for control in cell.locator(".noUi-handle, [type=range], .cs4786-handle").all()[:2]:
        keys = [["ArrowRight", 39], ["ArrowLeft", 37]] * (presses // 2)
        waits += [control.evaluate(PRESS, key) for key in keys]
    return [wait for wait in waits if wait]


def run(lectures: list[Path]) -> Report:
    waits: dict[str, list[float]] = {}
    command = [sys.executable, "-m", "cs4786lib", "lab"]
    with (
        tempfile.TemporaryDirectory() as folder,
        browser(device_scale_factor=2) as page,
        server(command, Path(folder)) as address,
    ):
        lab = Lab(page, address)
        for way, code in WAYS.items():
            lab.command("notebook:create-new", kernelName="python3")
            lab.wait_for_kernel()
            lab.edit("", SAME_DRAWING + code)
            waits[f"Two panels of 1,000 points, {way}"] = _waits(lab.run("def draw"), 40)
        for lecture in lectures:
            lab.open(f"lectures/{lecture.name}")
            lab.run_all()
            sources = [cell["source"] for cell in lab.cells() if "@explore" in cell["source"]]
            waits[lecture.stem] = [w for source in sources for w in _waits(lab.go_to(source), 4)]
            lab.close()
    rows = [
        [name, duration(statistics.median(w)), duration(max(w))] for name, w in waits.items() if w
    ]
    ours, theirs, *others = waits.values()
    every = [wait for each in others for wait in each] or ours
    summary = (
        f"Ratio on the same drawing: {statistics.median(theirs) / statistics.median(ours):.1f}. "
        f"Waits: median {duration(statistics.median(every))}, longest {duration(max(every))}."
    )
    return Report(["Explorers", "Median wait", "Longest"], rows, summary)
