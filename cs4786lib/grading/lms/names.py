"""What students and their files are called."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePosixPath

NOBODY = "copy of corrected untitled final draft notebook submission submissions hw downloads"


@dataclass(frozen=True, order=True)
class Owner:
    """`lms_id` is like ``canvas:ID`` or ``moodle:ID``, or is empty."""

    student: str
    lms_id: str = ""
    late: bool = False


@dataclass
class Upload:
    """What one student handed in at one time: paths in the download, and each file's own name.

    Of two uploads, the later has the greater `order`. That is the LMS's own id or time, unless it
    is merely `dated` by its files. `name` and `logins` are the student's, as the LMS spells them.
    `attachment` is the name under which Canvas takes a reply.
    """

    owner: Owner
    files: dict[PurePosixPath, str] = field(default_factory=dict)
    order: float | None = None
    dated: bool = False
    name: str = ""
    logins: tuple[str, ...] = ()
    attachment: str = ""


def safe_name(name: str) -> str:
    """`name`, usable as a file's name on any system, in a glob, and in Formgrader's pages.

    One that had to be changed gains a hash of the original, so that two names stay two.
    """
    name = unicodedata.normalize("NFC", name).strip()
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in " .,'+=@()-" else "_" for c in name)
    safe = "".join(kept).lstrip(".")
    if safe == name and 0 < len(safe.encode()) <= 200:
        return safe
    stem, suffix = re.fullmatch(r"(.*?)(\.[a-z]{1,5})?", safe).groups("")  # type: ignore[union-attr]
    return f"{stem[:45]}~{hashlib.sha256(ascii(name).encode()).hexdigest()[:6]}{suffix}"


def names_nobody(stem: str, assignment: str) -> bool:
    """Whether any student might call a file so, like ``hw01_pca (1)`` or ``Untitled``."""
    words = re.findall(r"[^\W\d_]+|\d{5,}", stem.casefold())  # a long number may be a student's
    common = {*re.findall(r"[^\W\d_]+", assignment.casefold()), *NOBODY.split()}
    return bool(words) and common.issuperset(words)
