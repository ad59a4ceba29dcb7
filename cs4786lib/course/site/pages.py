"""The site's sources: lectures with their outputs, assignments, the manual and the API."""

import pkgutil
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

import nbformat

from cs4786lib.course import folding, module_links, release, render, stamp
from cs4786lib.course.layout import PACKAGE, Course
from cs4786lib.display.explorer import ASLEEP
from cs4786lib.grading import files

API = (
    "reduction",
    "clustering",
    "probabilistic",
    "learning",
    "responsible",
    "features",
    "numerics",
    "datasets",
    "display",
    "checks",
)
STILL = "This is a still picture. In Jupyter it moves."
ANCHOR = re.compile(r"(?<=\.ipynb#)[^)\s]+")


def _as_the_site_spells_it(anchor: re.Match[str]) -> str:
    """Jupyter's anchor for a heading is its text. The site's drops capitals, signs and formulas."""
    return re.sub(r"\$.*?\$|[^\w-]", "", unquote(anchor[0])).lower()


def write_lecture(lecture: Path, target: Path) -> None:
    """Save `lecture` with its figures, without its checks, and with its drawing code folded."""
    current = stamp.is_current(lecture)
    notebook = nbformat.read(lecture, as_version=4) if current else render.rendered(lecture)
    notebook.cells = [c for c in notebook.cells if "claims" not in c.metadata.get("tags", ())]
    for cell in notebook.cells:
        cell.source = ANCHOR.sub(_as_the_site_spells_it, module_links.to_reference(cell.source))
        if cell.cell_type == "code" and (shows := folding.description(cell.source)):
            cell.metadata.update(tags=["hide-input"], mystnb={"code_prompt_show": shows})
    files.write(
        target, nbformat.writes(notebook, split_lines=False).replace(ASLEEP, STILL).encode()
    )


def _api_section(module: str, underline: str, options: str = "") -> str:
    name = module.split(".")[-1]
    return f"{name}\n{underline * len(name)}\n\n.. automodule:: cs4786lib.{module}\n{options}\n"


def _api_page(package: str) -> str:
    modules = (m for m in pkgutil.iter_modules([str(PACKAGE / package)]) if m.name[0] != "_")
    sections = [_api_section(f"{package}.{m.name}", "-", "   :members:\n") for m in modules]
    return "".join([_api_section(package, "="), *sections])


def _contents(title: str, pattern: str) -> str:
    return f"\n```{{toctree}}\n:caption: {title}\n:hidden:\n:glob:\n\n{pattern}\n```\n"


def write_all_but_lectures(course: Course, source: Path) -> None:
    # From the masters where they are at hand, because someone may have worked in assignments/.
    for name, path in (course.released | course.masters).items():
        content = release.generate(path) if name in course.masters else path.read_bytes()
        files.write(source / "assignments" / name / path.name, content)
    for package in API:
        files.write(source / "api" / f"{package}.rst", _api_page(package).encode())

    front = "# cs4786\n"
    if (course.root / "docs").is_dir():
        shutil.copytree(course.root / "docs", source / "docs")
        shutil.copy(course.root / "LICENSE", source)
        front = (course.root / "README.md").read_text("utf-8")
    front += _contents("Lectures", "lectures/*") + _contents("Assignments", "assignments/*/*")
    front += _contents("Manual", "docs/*") if (source / "docs").exists() else ""
    front += _contents("Library", "\n".join(f"api/{package}" for package in API))
    (source / "index.md").write_text(front, "utf-8")
