"""The button that ends each assignment. It shows what ``cs4786 check`` would."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import anywidget
from IPython.display import display

from cs4786lib.course.layout import Course
from cs4786lib.display import asleep

HERE = Path(__file__).parent


class ScoreButton(anywidget.AnyWidget):
    """The browser sends the notebook as it is on screen, and gets back its score."""

    _esm = (HERE / "button.js").read_text(encoding="utf-8")
    _css = (HERE / "button.css").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._pressed)

    def _pressed(self, _: Any, request: dict[str, Any], _buffers: Any) -> None:
        try:
            reply = _score(request["notebook"])
        except (OSError, ValueError, KeyboardInterrupt) as error:
            reply = {"problem": f"Scoring stopped: {error or 'the kernel was interrupted'}."}
        self.send({"id": request["id"], **reply})


def _score(notebook: dict[str, Any]) -> dict[str, Any]:
    """In a fresh process, so that nothing left over in this kernel can affect the score."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "This notebook")
        path.write_text(json.dumps(notebook), "utf-8")
        command = [sys.executable, "-P", "-m", "cs4786lib", "check", "--json", str(path)]
        result = subprocess.run(
            command, capture_output=True, text=True, errors="replace", cwd=Course.find().root
        )
    if not result.stdout:
        return {"problem": result.stderr.strip() or "Scoring was interrupted."}
    return {"report": json.loads(result.stdout)}


def score_button() -> None:
    """Show the button."""
    advice = "The score button needs a running kernel. Run this cell again to get it."
    display(ScoreButton(), metadata=asleep.marking("", advice))
