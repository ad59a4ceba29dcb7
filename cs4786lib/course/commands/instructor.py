"""The instructor's commands."""

from pathlib import Path
from typing import Any

import click

from cs4786lib.course.commands import WORK
from cs4786lib.course.layout import Course
from cs4786lib.grading.errors import CourseError

SHEET = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("names", nargs=-1)
@click.option("--check", "only_check", is_flag=True, help="Write nothing; fail if any is stale.")
def release(names: tuple[str, ...], only_check: bool) -> None:
    """Make assignments/ from the masters in solutions/.

    NAMES chooses some, such as hw01. A master is refused if it would leak, if it fails its own
    tests, or if someone has worked in its released notebook.
    """
    course = Course.find()
    masters = course.chosen_masters(names)

    from cs4786lib.course import release

    problems = []
    for name in masters:
        try:
            if only_check and not release.is_current(course, name):
                problems.append(f"{name} differs from its master. Run: cs4786 release {name}")
            else:
                changed = not only_check and release.release(course, name)
                click.echo(f"{name}: {'released' if changed else 'up to date'}")
        except CourseError as error:
            problems.append(str(error))
    if problems:
        raise click.ClickException("\n".join(problems))


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("names", nargs=-1)
def handout(folder: Path, names: tuple[str, ...]) -> None:
    """Write the students' repository to FOLDER.

    It holds the lectures, the library and the assignments NAMES (all, by default), and no
    solution or hidden test. Run it again on the same FOLDER to add assignments and corrections.
    """
    course = Course.find()
    masters = course.chosen_masters(names)

    from cs4786lib.course.handout import make

    for note in make(course, folder, masters):
        click.echo(note)
    click.echo(f"The handout in {folder} holds {', '.join(Course(folder).released)}.")


@click.command()
@click.argument("name")
@click.argument("source", required=False, type=click.Path(exists=True, path_type=Path))
@WORK
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the Dask cluster at this address.")
@click.option("--unconfined", is_flag=True, help="Run students' code with access to your files.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
    help="CPU seconds for each test cell.  [default: 10]",
)
def grade(
    name: str,
    source: Path | None,
    work: Path | None,
    scheduler: str | None,
    unconfined: bool,
    time_limit: float | None,
) -> None:
    """Grade a class's submissions of the assignment NAME.

    SOURCE is a zip from Canvas or Moodle, or a folder. Without it, what is already in the work
    folder is graded. Run this again at any time: it grades whatever has changed, keeps marks
    entered by hand, and brings the feedback pages up to date.
    """
    course = Course.find()
    (master,) = course.chosen_masters([name]).values()

    from cs4786lib.checks.failure import CPU_SECONDS
    from cs4786lib.course.grade import job_for, run
    from cs4786lib.grading.classroom.work import Work

    job = job_for(master, time_limit or CPU_SECONDS, confine=not unconfined)
    run(job, source, Work(work or course.work), scheduler)


@click.command()
@click.argument("names", nargs=-1)
@WORK
@click.option("--canvas", type=SHEET, help="Fill in this sheet from Canvas's gradebook.")
@click.option("--moodle", type=SHEET, help="Fill in this grading worksheet from Moodle.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write here.")
@click.option("--id-column", metavar="TITLE", help="The sheet's column of student ids.")
@click.option("--grade-column", metavar="TITLE", help="The sheet's column to fill in.")
@click.option("--out-of", type=click.FloatRange(0, min_open=True), help="Full marks in the sheet.")
def export(
    names: tuple[str, ...],
    work: Path | None,
    canvas: Path | None,
    moodle: Path | None,
    output: Path | None,
    **choices: Any,
) -> None:
    """Write the grades of the assignments NAMES (all, by default) as CSV.

    A submission that needs attention gets no score, and a missing one gets no row.
    """
    from cs4786lib.course.export import run
    from cs4786lib.grading.classroom.work import Work
    from cs4786lib.grading.lms.export import Choices

    if canvas and moodle:
        raise CourseError("Give either --canvas or --moodle.")
    folder, lms = Work(work or Course.find().work), "canvas" if canvas else "moodle"
    run(folder, names, canvas or moodle, lms, Choices(**choices), output)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def site(folder: Path) -> None:
    """Write the course to FOLDER as a static, searchable website.

    It holds the lectures with their figures, the released assignments, the manual and the
    library's reference, and no solution or hidden test. It fetches nothing from elsewhere.
    """
    from cs4786lib.course.site.build import build

    build(Course.find(), folder)
    click.echo(f"Open {folder / 'index.html'}")
