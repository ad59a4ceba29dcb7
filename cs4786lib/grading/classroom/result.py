"""A student's standing in one assignment, as reports, feedback and exports show it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cs4786lib.grading.report import Verdict

GRADED, REPAIRED, NEEDS_ATTENTION = "graded", "repaired", "needs-attention"
PENDING = "Grading was interrupted. Run `cs4786 grade` again."


@dataclass(frozen=True)
class Mark:
    """One graded cell. `manual` and `extra` are entered by hand. A `waiting` one needs a look."""

    auto: float | None
    max_score: float
    manual: float | None = None
    extra: float | None = None
    waiting: bool = False

    @property
    def base(self) -> float | None:
        return self.auto if self.manual is None else self.manual

    @property
    def score(self) -> float | None:
        """None until a test or a person has given one."""
        return None if self.base is None else self.base + (self.extra or 0)

    @property
    def by_hand(self) -> bool:
        return self.manual is not None or bool(self.extra)


@dataclass(frozen=True)
class Result:
    """All that is known of one submission, with the marks and comments entered by hand.

    `note` is for the instructor, and includes `told`, which is all that the student is shown.
    """

    assignment: str
    student: str
    lms_id: str
    status: str
    note: str
    late: bool
    verdicts: dict[str, Verdict]
    marks: dict[str, Mark]
    comments: dict[str, str]
    told: list[str] = field(default_factory=list)

    def score_in(self, cells: Iterable[str]) -> float | None:
        """None while attention is needed: what is unknown is never counted as 0."""
        if self.status == NEEDS_ATTENTION:
            return None
        return round(sum(self.marks[c].score or 0 for c in cells if c in self.marks), 6)

    @property
    def score(self) -> float | None:
        return self.score_in(self.marks)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks.values())

    @property
    def standing(self) -> str:
        return "no grade" if self.score is None else f"{self.score:g} of {self.max_score:g}"


def with_hand_marks(
    status: str, marks: dict[str, Mark], doubts: list[str], questions: dict[str, str]
) -> tuple[str, list[str]]:
    """The grader's `status`, brought up to date with what a person has done since, and notes.

    The grader's `doubts`, and its `questions` about single cells, stand while their cells wait.
    """
    unmarked = [name for name, mark in marks.items() if mark.score is None]
    waiting = [name for name, mark in marks.items() if mark.waiting and name not in unmarked]
    notes = [questions[name] for name in (*waiting, *unmarked) if name in questions]
    over = [name for name, mark in marks.items() if (mark.base or 0) > mark.max_score]
    notes += [f"{name} is marked above its {marks[name].max_score:g} points." for name in over]
    if status == NEEDS_ATTENTION:  # nothing could be read
        settled = not (unmarked or waiting or over)
        return (REPAIRED, ["Marked by hand."]) if settled else (status, notes)
    if unmarked:
        notes.append(f"Not marked yet: {', '.join(unmarked)}.")
    if waiting:
        notes.append("Accept the score, or mark it by hand.")
    elif doubts:
        notes.append("Settled by hand.")
    return NEEDS_ATTENTION if unmarked or waiting or over else status, notes
