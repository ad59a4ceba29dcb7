"""One module for each topic, named as its lecture is. Its ``cases(rng)`` yields `Case`s."""

import re
from pathlib import Path


def topic_of(path: Path) -> str:
    """The topic of a lecture, an assignment or a test file."""
    return re.sub(r"^(hw\d+_|\d+_|test_)", "", path.stem)


def is_topic(lecture: Path) -> bool:
    """Whether `lecture` teaches a method, as the opening pages and the glossary do not."""
    return not lecture.name.startswith(("00", "99"))
