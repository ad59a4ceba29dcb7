"""The commands of someone who writes lectures."""

import click

from cs4786lib.course.layout import Course


@click.command()
@click.argument("names", nargs=-1)
@click.option("--check", "only_check", is_flag=True, help="Write nothing; fail if any is stale.")
def render(names: tuple[str, ...], only_check: bool) -> None:
    """Run lectures, and store their figures in them.

    NAMES chooses some, such as 08 or kmeans. Without names, those that are out of date are run.
    """
    from cs4786lib.course import stamp

    lectures = Course.find().chosen_lectures(names)
    stale = [path for path in lectures if not stamp.is_current(path)]
    if only_check and stale:
        listed = ", ".join(path.stem for path in stale)
        raise click.ClickException(f"Out of date: {listed}. Run: cs4786 render")
    changed = {}
    if wanted := [] if only_check else lectures if names else stale:
        from cs4786lib.course import render

        changed = dict(zip(wanted, render.on_all_cores(render.render, wanted), strict=True))
    for path in lectures:
        click.echo(f"{path.stem}: {'rendered' if changed.get(path) else 'up to date'}")
