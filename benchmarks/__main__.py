"""The benchmark. docs/performance.md holds its headline figures, and docs/timings its rows."""

import random
import time
from collections.abc import Callable

import click

from benchmarks import browser, course, grading, growth, library
from benchmarks.report import Report, table
from benchmarks.topics import is_topic, topic_of
from cs4786lib.course.layout import Course

PARTS = ("library", "growth", "frames", "browser", "lectures", "commands", "grading")


@click.command()
@click.argument("topics", nargs=-1)
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run these parts alone.")
@click.option("--seed", type=click.IntRange(0), help="Draws the inputs. By default, a fresh one.")
@click.option("--record", is_flag=True, help="Write the rows to docs/timings, not to the screen.")
@click.option("--students", default=(300, 3000), multiple=True, help="A class size to grade.")
def main(
    topics: tuple[str, ...],
    only: tuple[str, ...],
    seed: int | None,
    record: bool,
    students: tuple[int, ...],
) -> None:
    """Time TOPICS (all, by default), which are named as their lectures are: pca, kmeans, …"""
    if record and topics:
        raise click.UsageError("--record replaces the rows of every topic, so name none.")
    drawn = random.randrange(10**6) if seed is None else seed
    files = Course.find()
    taught = filter(is_topic, files.lectures)
    lectures = [path for path in taught if not topics or topic_of(path) in topics]
    names = [topic_of(path) for path in lectures]
    if unknown := set(topics) - set(names):
        raise click.BadParameter(f"no lecture is called {min(unknown)}")
    masters = [path for path in files.masters.values() if not topics or topic_of(path) in names]
    parts: dict[str, Callable[[], Report]] = {
        "library": lambda: library.run(names, drawn),
        "growth": lambda: growth.run(names, drawn),
        "frames": lambda: course.frames([*lectures, *masters]),
        "browser": lambda: browser.run(lectures),
        "grading": lambda: grading.run(files, students),
        "lectures": lambda: course.run_all(lectures),
        "commands": lambda: course.commands(masters),
    }
    click.echo(f"Seed {drawn}.\n")
    for name in only or (PARTS[:-1] if topics else PARTS):
        start = time.perf_counter()
        report = parts[name]()
        click.echo(f"### {name.capitalize()}, in {time.perf_counter() - start:.0f} s\n")
        if record:
            report.save(files.root / "docs" / "timings" / f"{name}.csv")
        else:
            click.echo(f"{table(report.header, report.rows)}\n")
        click.echo(f"{report.summary}\n")


if __name__ == "__main__":
    main()
