"""What the gradebook remembers of a submission, beyond its present scores."""

from dataclasses import dataclass, field
from typing import TypedDict


class HandWork(TypedDict):
    """What was entered in Formgrader, by cell: a mark with its extra credit, and a comment.

    `passed` has the tests that the work passed.
    """

    marks: dict[str, tuple[float | None, float | None]]
    comments: dict[str, str]
    passed: list[str]


@dataclass
class History:
    """`work` is a hash of the cells that were graded, and so of what the hand marks are about.

    `shelf` has the hand work on the student's other work, by its hash, with the latest last.
    `told` and `doubts` are the grader's words to the student, and `questions` its words to the
    instructor about single cells. `asked` has the cells that a person was asked to look at, with
    the hand mark that each had then. `reported` is the standing that the instructor was last
    shown, and `reasons` say what has happened since.
    """

    work: str = ""
    shelf: dict[str, HandWork] = field(default_factory=dict)
    told: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    questions: dict[str, str] = field(default_factory=dict)
    asked: dict[str, float | None] = field(default_factory=dict)
    reported: str = ""
    reasons: list[str] = field(default_factory=list)

    @property
    def earlier(self) -> HandWork | None:
        return next(reversed(self.shelf.values()), None)
