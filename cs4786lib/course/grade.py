"""What ``cs4786 grade`` does, from the download to the class report."""

import time
from pathlib import Path

from rich.console import Console
from rich.progress import track

from cs4786lib.course import class_report, release, tables
from cs4786lib.grading import sandbox
from cs4786lib.grading.classroom import coordinator, gradebook, workers
from cs4786lib.grading.classroom.job import Job
from cs4786lib.grading.classroom.register import register
from cs4786lib.grading.classroom.work import Work
from cs4786lib.grading.errors import CourseError


def job_for(master: Path, cpu_seconds: float, confine: bool) -> Job:
    return Job(master.stem, master.read_bytes(), release.generate(master), cpu_seconds, confine)


def run(job: Job, source: Path | None, work: Work, scheduler: str | None) -> None:
    began, console = time.monotonic(), Console(stderr=True, highlight=False)
    if job.confine and not scheduler and not sandbox.available():
        raise sandbox.SandboxError(sandbox.NO_SANDBOX)
    if not source and not work.students(job.name):
        raise CourseError(f"{work.root} has no submissions of {job.name}. Give a zip or a folder.")
    with work.locked():
        for stray in work.receive(source, job.name) if source else ():
            console.print(tables.text(f"Not graded, since it names no student: {stray}", "yellow"))
        register(work.gradebook, job.name, job.release)
        with gradebook.opened(work.gradebook) as book:
            students, spent = coordinator.out_of_date(work, book, job), 0.0
            book.mark_pending(job.name, students)
            if students:
                place = workers.cluster(scheduler) if scheduler else workers.local(len(students))
                with place as (pool, width):
                    outcomes = coordinator.grade_all(work, book, job, students, pool, width)
                    for outcome in track(outcomes, "Grading", len(students), console=console):
                        spent += outcome.cpu_seconds
            coordinator.write_feedback(work, book, job)
            class_report.print_class(book.results(job.name), job.assignment(job.release))
    seconds = time.monotonic() - began
    print(
        f"Graded {len(students)} new or changed in {seconds:.1f} s; their code took {spent:.1f} s "
        f"of CPU.\nFeedback pages are in {work.root / 'feedback'}."
    )
