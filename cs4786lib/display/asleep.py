"""What stands in a widget's place once its kernel is gone.

A widget's output carries, in its metadata, the words to show then. The course's JupyterLab
extension and ``cs4786 render`` both replace the widget by its picture, if any, and those words.
"""

from html import escape
from typing import Any

KEY = "cs4786_asleep"


def marking(caption: str, advice: str) -> dict[str, Any]:
    """The metadata for an output that leaves `caption` behind, and `advice` on how to wake it."""
    lines = [*map(escape, caption.splitlines()), *([f"<i>{escape(advice)}</i>"] if advice else [])]
    plain = f"{caption}\n{advice}".strip()
    return {KEY: {"text/html": f"<p>{'<br>'.join(lines)}</p>", "text/plain": plain}}
