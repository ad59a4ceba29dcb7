"""The button that ends each assignment. It shows what ``cs4786 check`` would."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import anywidget
from IPython.core.getipython import get_ipython
from IPython.display import display

from cs4786lib.course.layout import Course
from cs4786lib.display import asleep

HERE = Path(__file__).parent
AGAIN = "Run this cell again to score later changes."


class ScoreButton(anywidget.AnyWidget):
    """The browser sends the notebook as it is on screen, and gets back its score."""

    _esm = (HERE / "button.js").read_text(encoding="utf-8")
    _css = (HERE / "button.css").read_text(encoding="utf-8")

    def __init__(self) -> None:
        super().__init__()
        self.on_msg(self._pressed)

    def _pressed(self, _: Any, request: dict[str, Any], _buffers: Any) -> None:
        try:
            said, scored = _check(json.dumps(request["notebook"]).encode(), "--json")
            reply = {"report": json.loads(said)} if scored else {"problem": said}
        except (OSError, ValueError, KeyboardInterrupt) as error:
            reply = {"problem": f"Scoring stopped: {error or 'the kernel was interrupted'}."}
        self.send({"id": request["id"], **reply})


def _check(notebook: bytes, *options: str) -> tuple[str, bool]:
    """What ``cs4786 check`` says, and whether that is a score.

    It runs in a fresh process, so that nothing left over in this kernel can affect the score.
    """
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "This notebook")).write_bytes(notebook)
        command: list[str | Path] = [
            sys.executable,
            "-P",
            "-X",
            "utf8",
            "-m",
            "cs4786lib",
            "check",
            *options,
            path,
        ]
        result = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", cwd=Course.find().root
        )
    return result.stdout or result.stderr.strip() or "Scoring was interrupted.", bool(result.stdout)


def score_button() -> None:
    """Show the button. Only JupyterLab lets it read the page, so elsewhere score at once."""
    in_vs_code = getattr(get_ipython(), "user_ns", {}).get("__vsc_ipynb_file__")
    if colab := sys.modules.get("google.colab"):
        notebook = colab._message.blocking_request("get_ipynb", timeout_sec=60)["ipynb"]
        print(_check(json.dumps(notebook).encode())[0], AGAIN, sep="\n")
        return
    if in_vs_code:
        print(
            _check(Path(in_vs_code).read_bytes())[0],
            f"That is the file as last saved. {AGAIN}",
            sep="\n",
        )
        return
    advice = "The score button needs a running kernel. Run this cell again to get it."
    display(ScoreButton(), metadata=asleep.marking("", advice))
