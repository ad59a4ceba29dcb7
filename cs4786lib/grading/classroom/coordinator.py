"""Grading a class. Workers score submissions, and this process alone writes the results."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass

from cs4786lib.grading import files
from cs4786lib.grading.classroom import job, marks, register, version
from cs4786lib.grading.classroom.gradebook import Gradebook
from cs4786lib.grading.classroom.job import Job, Outcome
from cs4786lib.grading.classroom.work import HandedIn, Work

BY_HAND = "marked by hand"
NEW_FILES, SET_ASIDE = "the submission changed", "a later upload was set aside"


def out_of_date(work: Work, book: Gradebook, name: str, digest: str | None) -> dict[str, list[str]]:
    """The students who are to be graded, each with the reasons. `digest` is the job's, if known."""
    done, found = book.digests(name), {}
    for student in work.students(name):
        old_job, old_files = done.get(student, ("", ""))
        if not old_files:
            found[student] = ["it has not been graded"]
            continue
        handed_in, reasons = work.handed_in(student, name), []
        if old_files != handed_in.digest:
            aside = handed_in.aside and handed_in.aside not in book.history(name, student).doubts
            reasons.append(SET_ASIDE if aside else NEW_FILES)
        reasons += version.differences(old_job, digest) if digest else []
        if reasons or not work.graded(student, name).exists():
            found[student] = reasons or ["its graded notebook was missing"]
    return found


def note_reasons(book: Gradebook, name: str, reasons: dict[str, list[str]]) -> None:
    """Before grades change, store why, so that even a killed run's changes are reported."""
    done = book.digests(name)
    for result in book.results(name):
        with book.editing(name, result.student) as history:
            if not history.reported and done[result.student][1]:  # it has been graded once
                history.reported = result.standing
            elif history.reported not in ("", result.standing) and not history.reasons:
                history.reasons.append(BY_HAND)
            if history.reported:
                added = reasons.get(result.student, [])
                history.reasons = list(dict.fromkeys([*history.reasons, *added]))


def begin(book: Gradebook, task: Job, stale: dict[str, list[str]]) -> None:
    """Adopt `task`'s master and settings, and withhold the `stale` grades, all in one step."""
    with book.db:
        others = {
            student: version.differences(digest, task.digest)
            for student, (digest, _) in book.digests(task.name).items()
        }
        note_reasons(book, task.name, others | stale)
        register.register(book, task.name, job.parse(task.name, task.release).notebook)
        book.remember(task.name, "release", task.release.decode())
        book.remember(task.name, "time limit", task.cpu_seconds)
        for student in stale:
            marks.hold(book, task.name, student)


def grade_all(
    work: Work, book: Gradebook, task: Job, stale: dict[str, list[str]], pool: Executor, width: int
) -> Iterator[Outcome]:
    """Grade the `stale` students, yielding each outcome once it is safely stored.

    Only a few submissions are in memory at a time, however large the class.
    """
    begin(book, task, stale)
    waiting = list(reversed(stale))
    running: dict[Future[Outcome], HandedIn] = {}
    while waiting or running:
        while waiting and len(running) < 2 * width:
            handed_in = work.handed_in(waiting.pop(), task.name)
            running[pool.submit(job.grade, task, handed_in)] = handed_in
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            handed_in, outcome = running.pop(future), future.result()
            # The file first: the gradebook's entry is what says that a student is done.
            files.write(work.graded(handed_in.owner.student, task.name), outcome.notebook)
            marks.record(book, task.name, task.digest, handed_in, outcome)
            yield outcome


@dataclass(frozen=True)
class Change:
    student: str
    before: str
    after: str
    why: str


def changes(book: Gradebook, name: str) -> Iterator[Change]:
    """What the instructor has not been shown yet: each changed grade, and each change of work."""
    for result in book.results(name):
        history = book.history(name, result.student)
        new_work = NEW_FILES in history.reasons or SET_ASIDE in history.reasons
        if history.reported and (history.reported != result.standing or new_work):
            why = "; ".join(history.reasons) or BY_HAND
            yield Change(result.student, history.reported, result.standing, why)


def note_shown(book: Gradebook, name: str) -> None:
    with book.db:
        for result in book.results(name):
            with book.editing(name, result.student) as history:
                history.reported, history.reasons = result.standing, []
