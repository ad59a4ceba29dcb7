"""Building the site with Sphinx."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cs4786lib.course import render
from cs4786lib.course.layout import Course
from cs4786lib.course.site import pages
from cs4786lib.grading.errors import CourseError

NEEDS = ("myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline")
MARKER = "searchindex.js"


def build(course: Course, folder: Path) -> None:
    """Write the site to `folder`, which must be new, empty, or an earlier site."""
    if not all(map(importlib.util.find_spec, NEEDS)):
        raise CourseError('The site needs Sphinx. In the clone: pip install ".[site]"')
    if folder.is_file() or (any(folder.glob("[!.]*")) and not (folder / MARKER).exists()):
        raise CourseError(f"{folder} is neither empty nor an earlier site. Choose a new folder.")

    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "html")
        pages.write_all_but_lectures(course, source)
        render.on_all_cores(
            lambda path: pages.write_lecture(path, source / "lectures" / path.name), course.lectures
        )
        sphinx = [
            sys.executable,
            "-m",
            "sphinx",
            "--quiet",
            "--conf-dir",
            str(Path(__file__).parent),
        ]
        if subprocess.call([*sphinx, "--doctree-dir", f"{scratch}/doctrees", source, built]):
            raise CourseError("Sphinx failed; its reason is above.")
        shutil.copytree(built, folder, dirs_exist_ok=True)
    (folder / ".nojekyll").touch()  # or GitHub Pages hides the folders that start with _
