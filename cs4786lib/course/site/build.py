"""Building the site with Sphinx."""

import html
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cs4786lib.course.layout import Course
from cs4786lib.course.publishing import edition, plan
from cs4786lib.course.site import pages
from cs4786lib.grading.errors import CourseError

NEEDS = ("myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline")
PARTS = ("lectures", "assignments", "docs", "api", "_images", "_downloads")
MARKER = "searchindex.js"


def build(course: Course, folder: Path) -> list[str]:
    """Write the site to `folder`, which must be new, empty, or an earlier site.

    Returns lines for the instructor.
    """
    if not all(map(importlib.util.find_spec, NEEDS)):
        raise CourseError('The site needs Sphinx. In the clone: pip install ".[site]"')
    if folder.is_file() or (any(folder.glob("[!.]*")) and not (folder / MARKER).exists()):
        raise CourseError(f"{folder} is neither empty nor an earlier site. Choose a new folder.")
    course_plan = plan.read(course)
    at_hand = {*(path.stem for path in course.lectures), *course.released}
    out = [
        name for name, each in course_plan.schedule.items() if name in at_hand and not each.is_early
    ]
    made = edition.of(course, course_plan, out) if course.masters else edition.as_it_is(course)

    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        pages.write(course, course_plan, made, source)
        sphinx = [
            sys.executable,
            "-m",
            "sphinx",
            "--quiet",
            "--conf-dir",
            str(Path(__file__).parent),
        ]
        for setting in "project", "html_title":
            sphinx += ["--define", f"{setting}={html.escape(course_plan.title)}"]
        if subprocess.call([*sphinx, "--doctree-dir", f"{scratch}/doctrees", source, built]):
            raise CourseError("Sphinx failed; its reason is above.")
        for part in PARTS:  # or a page that was withdrawn would stay
            shutil.rmtree(folder / part, ignore_errors=True)
        shutil.copytree(built, folder, dirs_exist_ok=True)
    (folder / ".nojekyll").touch()  # or GitHub Pages hides the folders that start with _
    return made.notes
