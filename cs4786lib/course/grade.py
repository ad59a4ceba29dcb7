"""What ``cs4786 grade`` and ``cs4786 accept`` do, from the download to the class report."""

import time
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import track

from cs4786lib.checks.failure import CPU_SECONDS
from cs4786lib.course import class_report, release, tables
from cs4786lib.course.layout import Course
from cs4786lib.grading import sandbox
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.classroom import (
    coordinator,
    database,
    feedback,
    gradebook,
    intake,
    job,
    marks,
    outline,
    register,
    repairs,
    workers,
)
from cs4786lib.grading.classroom.gradebook import Gradebook
from cs4786lib.grading.classroom.work import Work
from cs4786lib.grading.errors import CourseError


@dataclass(frozen=True)
class Options:
    student: str | None = None
    accept_tasks: bool = False
    time_limit: float | None = None
    scheduler: str | None = None
    unconfined: bool = False


def stale(course: Course, work: Work, book: Gradebook, name: str) -> dict[str, list[str]]:
    """Whom ``grade`` would grade now, and why."""
    limit, master = book.setting(name, "time limit", CPU_SECONDS), course.masters.get(name)
    digest = job.describe(name, master.read_bytes(), limit) if master else None
    return coordinator.out_of_date(work, book, name, digest)


def stale_notes(course: Course, work: Work, book: Gradebook, name: str) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for student, reasons in stale(course, work, book, name).items():
        by_reason.setdefault(" and ".join(reasons), []).append(student)
    for reason, students in by_reason.items():
        who = ", ".join(students)
        yield f"{name}: out of date, since {reason}: {who}. Run: cs4786 grade {name}"


def graded_release(course: Course, book: Gradebook, name: str) -> Assignment:
    """The release that the gradebook's scores belong to, whatever the master is now."""
    if not (text := book.setting(name, "release")):
        course.chosen_masters([name])
    return job.parse(name, text.encode() if text else release.current(course, name))


def _student(work: Work, name: str, word: str) -> str:
    if not (student := intake.find_student(work, name, word)):
        raise CourseError(f"Nobody called {word} has handed in {name}.")
    return student


def _hold_for_tasks(name: str, before: str, changes: Iterable[str]) -> None:
    if changes := list(changes):
        lines = [f"The master of {name} has other tasks than {before}:", *changes]
        raise CourseError(
            "\n  ".join(lines) + "\nNo grade was changed. To grade by this master, add "
            "--accept-tasks. Or else put back the master that was handed out, as with: git "
            f"checkout COMMIT -- solutions/{name}"
        )


def _compare_with_class(
    work: Work, book: Gradebook, release: Assignment, due: Collection[str], accept: bool
) -> None:
    """Stop if most of the class were given other tasks than `release` has, unless told before."""
    name, tasks = release.name, outline.answers(release)
    size = len(work.students(name))
    if accept:
        with book.db:
            book.remember(name, "accepted tasks", tasks)
    elif book.setting(name, "accepted tasks") != tasks and 2 * len(due) > size:
        choices = (repairs.choose(work.handed_in(student, name), release) for student in due)
        given = outline.handed_out((c.notebook for c in choices if c.notebook), size)
        changes = outline.changes(given, release, exact=False) if given else ()
        _hold_for_tasks(name, "most of the class's notebooks", changes)


def _report(work: Work, book: Gradebook, release: Assignment) -> None:
    feedback.write_all(work, book, release)
    results = list(book.results(release.name))
    class_report.print_standing(release.name, results, coordinator.changes(book, release.name))
    coordinator.note_shown(book, release.name)


def run(course: Course, work: Work, name: str, source: Path | None, options: Options) -> None:
    began, console = time.monotonic(), Console(stderr=True, highlight=False, soft_wrap=True)
    if not (options.unconfined or options.scheduler or sandbox.available()):
        raise sandbox.SandboxError(sandbox.NO_SANDBOX)
    if not source and not work.students(name):
        raise CourseError(f"{work.root} has no submissions of {name}. Give a zip or a folder.")
    master, content = course.masters[name].read_bytes(), release.current(course, name)
    released = job.parse(name, content)
    with work.locked():
        if not work.gradebook.exists():
            database.create(work.gradebook)
        with gradebook.opened(work.gradebook) as book:
            if (before := register.answers(book, name)) and not options.accept_tasks:
                changes = outline.changes(before, released, exact=True)
                _hold_for_tasks(name, "the class was graded on", changes)
            for line in intake.receive(work, released, source, options.student) if source else ():
                console.print(tables.text(line, "yellow"))

            limit = options.time_limit or book.setting(name, "time limit", CPU_SECONDS)
            digest = job.describe(name, master, limit)
            task = job.Job(name, master, content, limit, not options.unconfined, digest)
            due, spent = coordinator.out_of_date(work, book, name, digest), 0.0
            if options.student and not source:
                due.setdefault(_student(work, name, options.student), ["graded again on request"])
            _compare_with_class(work, book, released, due, options.accept_tasks)
            if due:
                address = options.scheduler
                with workers.cluster(address) if address else workers.local(len(due) + 1) as pool:
                    outcomes = coordinator.grade_all(work, book, task, due, *pool)
                    for outcome in track(outcomes, "Grading", len(due), console=console):
                        spent += outcome.cpu_seconds
            elif book.setting(name, "release") != content.decode():
                coordinator.begin(book, task, {})
            class_report.print_class(list(book.results(name)), released)
            _report(work, book, released)
    print(
        f"Graded {len(due)} new or changed in {time.monotonic() - began:.1f} s, with {limit:g} s "
        f"for each test; their code took {spent:.1f} s of CPU.\n"
        f"Feedback pages are in {work.root / 'feedback'}."
    )


def settle(course: Course, work: Work, name: str, words: Iterable[str], earlier: bool) -> None:
    """Accept the scores of the students whom `words` name."""
    students = [_student(work, name, word) for word in words]
    with work.locked(), gradebook.opened(work.gradebook) as book:
        behind = stale(course, work, book, name)
        if student := next((student for student in students if student in behind), None):
            raise CourseError(
                f"The grade of {student} is out of date: {behind[student][0]}. "
                f"Run `cs4786 grade {name}`, and look at it again."
            )
        with book.db:
            coordinator.note_reasons(book, name, {student: ["accepted"] for student in students})
            for student in students:
                marks.accept(book, name, student, earlier)
        _report(work, book, graded_release(course, book, name))
        for result in (book.result(name, student) for student in students):
            if result and result.score is None:
                raise CourseError(
                    f"{result.student} has no score to accept yet. Mark the cells that lack one in "
                    "Formgrader, or grade another file with --student."
                )
