"""The student's commands."""

import json
from pathlib import Path

import click

from cs4786lib.course.commands import WORK
from cs4786lib.course.layout import Course


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
@click.option("--instructor", is_flag=True, help="Open the clone itself, with Formgrader.")
@WORK
def lab(options: tuple[str, ...], instructor: bool, work: Path | None) -> None:
    """Open the course in JupyterLab.

    You work in ./my_course. New and corrected notebooks arrive there each time, and one that you
    have worked in is never replaced. OPTIONS, such as --port 9000, go to JupyterLab.
    """
    from cs4786lib.course import module_links, workspace
    from cs4786lib.course.lab import launch

    course, here = Course.find(), Path.cwd()
    if instructor:
        course.chosen_masters(())  # refuses without solutions/
        return launch(course.root, options, work or course.work)
    inside = (f for f in (here, *here.parents) if f.name == "my_course")
    folder = next(inside, here / "my_course")
    for note in workspace.deliver(workspace.course_notebooks(course), folder):
        click.secho(note, bold=True)
    module_links.place_copies(folder)
    launch(folder, options)


@click.command()
@click.argument("notebook", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
def check(notebook: Path, as_json: bool) -> None:
    """Score your own NOTEBOOK, with hints.

    The hidden tests run too if solutions/ is at hand. The exit status is 0 if every test that
    ran passed, 1 if one failed, and 2 if the file could not be scored.
    """
    from cs4786lib.grading import assignment, notebooks

    submitted = notebooks.read(notebook)
    which = assignment.identify(submitted, Course.find(notebook).assignments())

    from cs4786lib.grading.scoring import score

    report = score(submitted, which)
    if as_json:
        click.echo(json.dumps(report.as_json(), indent=2))
    else:
        from cs4786lib.course.score_table import print_report

        print_report(report)
    raise SystemExit(0 if report.passed else 1)
