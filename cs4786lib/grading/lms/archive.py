"""Listing and reading the files of a zip or a folder that nobody has vouched for."""

import contextlib
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from cs4786lib.grading import notebooks
from cs4786lib.grading.errors import CourseError

MAX_FILES, MAX_TOTAL_BYTES = 50_000, 5 * 10**9
CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Entry:
    """A file, `modified` at that many seconds. It is not read if there is a `refusal`."""

    size: int
    read: Callable[[], bytes]
    modified: float = 0.0
    is_link: bool = False

    @property
    def refusal(self) -> str:
        if self.size > notebooks.MAX_BYTES:
            return f"is over {notebooks.MAX_BYTES // 10**6} MB"
        return "is a link, not a file" if self.is_link else ""


def _is_clutter(path: PurePosixPath) -> bool:
    return any(part.startswith(".") or part in CLUTTER for part in path.parts)


def _on_disk(file: Path) -> Entry:
    odd, facts = file.is_symlink() or not file.is_file(), file.lstat()
    return Entry(facts.st_size, file.read_bytes, facts.st_mtime, odd)


def in_folder(folder: Path) -> dict[PurePosixPath, Entry]:
    """The files under `folder`. Links are not followed: one could point at the master."""
    entries = {}
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if os.path.islink(Path(parent, name))]
        for file in (Path(parent, name) for name in (*names, *links)):
            if not _is_clutter(path := PurePosixPath(file.relative_to(folder).as_posix())):
                entries[path] = _on_disk(file)
    return entries


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise CourseError(f"Cannot unzip {member.filename}: {error}. Download it again.") from None


def in_zip(archive: zipfile.ZipFile) -> dict[PurePosixPath, Entry]:
    entries = {}
    for member in archive.infolist():
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if ".." in path.parts or PureWindowsPath(member.filename).anchor:
            raise CourseError(
                f"The zip was refused: its path {member.filename!r} leads outside it."
            )
        if not (member.filename.endswith(("/", "\\")) or _is_clutter(path)):
            while path in entries:  # a zip may hold two files of one name
                path = path.with_stem(f"{path.stem}-2")
            modified = time.mktime((*member.date_time, 0, 0, -1))
            entries[path] = Entry(member.file_size, partial(_unzip, archive, member), modified)
    return entries


def is_one_file(source: Path) -> bool:
    return source.is_file() and source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source)


@contextlib.contextmanager
def opened(source: Path) -> Iterator[dict[PurePosixPath, Entry]]:
    """Yield the files of `source`, a zip, a folder or one file, or refuse it before reading any."""
    with contextlib.ExitStack() as stack:
        if source.is_dir():
            entries = in_folder(source)
        elif is_one_file(source):
            entries = {PurePosixPath(source.name): _on_disk(source.resolve())}
        else:
            try:
                entries = in_zip(stack.enter_context(zipfile.ZipFile(source)))
            except zipfile.BadZipFile:
                raise CourseError(f"{source} is not a whole zip. Download it again.") from None
        if len(entries) > MAX_FILES or sum(e.size for e in entries.values()) > MAX_TOTAL_BYTES:
            limit = f"{MAX_FILES:,} files or {MAX_TOTAL_BYTES // 10**9} GB"
            raise CourseError(f"{source} was refused: it holds more than {limit}. Split it.")
        if not entries:
            raise CourseError(f"{source} holds no submissions.")
        yield entries
