"""The students' repository: everything that they need to run the course, and nothing secret."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from cs4786lib.course import handed_out, release
from cs4786lib.course.layout import Course
from cs4786lib.grading import files
from cs4786lib.grading.errors import CourseError

COPIED = ("run.py", "pyproject.toml", "LICENSE", ".gitignore", ".gitattributes")
FOLDERS = ("cs4786lib", "binder")
README = Path(__file__).with_name("handout_readme.md")
ASSIGNMENT_LINK = re.compile(rb"\[([^\[\]\n]*)\]\(\.\./assignments/(\w+)/\w+\.ipynb\)")


def make(course: Course, folder: Path, names: Sequence[str]) -> list[str]:
    """Write or update the handout in `folder`, adding the assignments `names`.

    Without names, a new handout gets every assignment, and an earlier one gains none.
    Returns a line for each notebook there that was kept because someone had worked in it.
    """
    folder, chosen = folder.resolve(), course.chosen_masters(names)
    if missing := [name for name in (*COPIED, *FOLDERS) if not (course.root / name).exists()]:
        raise CourseError(f"Make a handout from a clone of the course: {missing[0]} is not here.")
    if any(folder.is_relative_to(course.root / name) for name in (*FOLDERS, "solutions")):
        raise CourseError(f"{folder} is inside the course's own files. Choose another folder.")
    others = [path for path in folder.glob("*") if path.name != ".git"]
    earlier = (folder / handed_out.RECORD).exists() and not (folder / "solutions").exists()
    if folder.is_file() or (others and not (earlier and (folder / "run.py").exists())):
        raise CourseError(f"{folder} is neither empty nor an earlier handout. Choose a new folder.")

    already = Course(folder).released
    added = chosen if names or not others else {}
    masters = [name for name in course.masters if name in already or name in added]
    contents = {f"assignments/{n}/{n}.ipynb": release.current(course, n) for n in masters}
    present = {*masters, *already}

    def unlink_absent(link: re.Match[bytes]) -> bytes:
        return link[0] if link[2].decode() in present else link[1] + b" (not handed out)"

    for path in course.lectures:
        contents[f"lectures/{path.name}"] = ASSIGNMENT_LINK.sub(unlink_absent, path.read_bytes())

    notes = handed_out.deliver(contents, folder)
    for name in COPIED:
        shutil.copy(course.root / name, folder / name)
    skip = shutil.ignore_patterns("__pycache__", ".*", "*.ipynb")
    for name in FOLDERS:
        shutil.copytree(course.root / name, folder / name, ignore=skip, dirs_exist_ok=True)
    if not (folder / "README.md").exists():  # an instructor may have added to it
        files.write(folder / "README.md", README.read_bytes())
    return notes
