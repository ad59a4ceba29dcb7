"""Finding the rows of a sheet that a grade belongs in."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms.sheet import Row, Sheet

# For students known by a folder's or a file's name, not by a download from this LMS.
LOGINS = ("SIS Login ID", "SIS User ID", "Username", "ID number", "Email address")


@dataclass(frozen=True)
class Grade:
    """A submission's standing, and what is known of its owner.

    `share` is the part of full marks that it earned; if it is None, `note` says why. `on_file` is
    false once its files have been deleted. `name`, `logins` and `order` are an `Upload`'s.
    """

    student: str
    lms_id: str
    share: float | None
    note: str = ""
    late: bool = False
    name: str = ""
    logins: tuple[str, ...] = ()
    order: float | None = None
    on_file: bool = True


Finder = Callable[[Grade], tuple[list[Row], str]]
"""Gives a grade's rows, and a remark if one is called for."""


def row_id(sheet: Sheet, row: Row) -> str:
    """The LMS's id. Moodle puts a word before it, and a spreadsheet may put ``.0`` after it."""
    found = re.search(r"(\d+)(?:[.,]0+)?$", row[sheet.key])
    return found[1] if found else row[sheet.key]


def _words(sheet: Sheet, name: str) -> list[str]:
    """What is left of `name` both in a sheet and in a file's name."""
    return re.findall(r"[^\W_]+", re.sub(r"amp;|['\"`/:]", "", sheet.folded(name)))


class _Index:
    def __init__(self, sheet: Sheet, lms: str) -> None:
        self._sheet, self._lms = sheet, lms
        self.by_id, self._by_login = defaultdict(list), defaultdict(list)
        columns = [sheet.key, *(c for c in map(sheet.find, LOGINS) if c is not None)]
        for row in sheet.rows:
            self.by_id[row_id(sheet, row)].append(row)
            logins = {sheet.folded(row[column]) for column in columns}
            for login in (logins | {login.split("@")[0] for login in logins}) - {""}:
                self._by_login[login].append(row)

    def rows(self, grade: Grade) -> tuple[list[Row], str]:
        lms, _, number = grade.lms_id.partition(":")
        if lms == self._lms:
            rows = self.by_id.get(number, [])
        else:
            logins = map(self._sheet.folded, (*grade.logins, grade.student))
            rows = next(filter(None, map(self._by_login.get, logins)), [])
        if len(rows) == 1:
            return rows, ""
        return [], f"left out, since {len(rows)} rows fit" if rows else "not in the sheet"


def canvas_groups(path: Path) -> dict[str, str]:
    """Each user's group, from the CSV that Canvas exports for a group set."""
    sheet = Sheet(path, ["canvas_user_id"], "Export it from the group set, under People.")
    if (column := sheet.find("group_name")) is None:
        raise CourseError(f"{sheet.name} has no column called group_name.")
    return {row_id(sheet, row): row[column] for row in sheet.rows if row[column] and row[sheet.key]}


def on_canvas(sheet: Sheet, groups: dict[str, str]) -> Finder:
    """A group's work comes under the id of one member, and with the group's name."""
    index = _Index(sheet, "canvas")

    def find(grade: Grade) -> tuple[list[Row], str]:
        rows, remark = index.rows(grade)
        if rows and (group := groups.get(row_id(sheet, rows[0]))):
            members = (user for user in groups if groups[user] == group)
            return [row for user in members for row in index.by_id.get(user, ())], ""
        if rows and grade.lms_id.startswith("canvas:"):
            theirs = _words(sheet, " ".join(rows[0].cells[: sheet.key]))
            mine = "".join(_words(sheet, grade.name))
            if theirs and not any(word in mine for word in theirs):
                remark = f"this is the row of {rows[0][0]} alone. For a group's work, see --groups"
        return rows, remark

    return find


def on_moodle(sheet: Sheet, grade_column: int) -> Finder:
    """A team's folder bears the group's id, which may also be some participant's.

    So teams are found by name, and an id counts only if the name agrees.
    """
    index, team_column = _Index(sheet, "moodle"), sheet.find("Group")
    translated = sheet.find("Identifier") is None
    if team_column is None and translated and grade_column > sheet.key + 2:
        team_column = grade_column - 1  # where Moodle puts it, if there is one
    person = sheet.find("Full name") or sheet.key + 1
    teams = defaultdict(list)
    for row in sheet.rows if team_column is not None else ():
        teams["".join(_words(sheet, row[team_column or 0]))].append(row)

    def agrees(name: str, row: Row) -> bool:
        mine, theirs = set(_words(sheet, name)), set(_words(sheet, row[person]))
        blind = set(_words(sheet, re.sub(r"\d+$", "", row[sheet.key])))
        if "?" in row[person] and team_column is None:  # Excel could not spell it
            return True
        return bool(mine and theirs) and (theirs <= mine or mine <= theirs or blind <= mine)

    def find(grade: Grade) -> tuple[list[Row], str]:
        if not grade.lms_id.startswith("moodle:"):
            return index.rows(grade)
        if (name := "".join(_words(sheet, grade.name))) and name in teams:
            rows, column = teams[name], team_column or 0
            if len({row[column] for row in rows}) > 1:  # like "Team 1.1" and "Team 11"
                rows = [row for row in rows if row[column].replace("_", " ") == grade.name]
            return rows, "" if rows else "left out, since several groups have such a name"
        rows, remark = index.rows(grade)
        if rows and not agrees(grade.name, rows[0]):
            return [], (
                f"left out, since {rows[0][sheet.key]} is {rows[0][person]} and no group has this "
                "name. If a name has changed, grade a new download"
            )
        return rows, remark

    return find
