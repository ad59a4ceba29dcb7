"""Whose file is this, and when did it come? Each LMS says so in the paths of its download."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import PurePosixPath

from cs4786lib.grading.errors import CourseError
from cs4786lib.grading.lms.archive import Entry
from cs4786lib.grading.lms.names import Owner, Upload, names_nobody, safe_name

Entries = Mapping[PurePosixPath, Entry]

MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<when>[^-]*\d{4}[^-]*?)(?: - (?P<file>.+))?"
)
BLACKBOARD = re.compile(r"(?P<head>.+)_attempt_(?P<when>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^_]+)_(?P<order>\d+)_(?P<file>.+)")
CANVAS = (
    ANONYMOUS,
    re.compile(r"(?P<name>.*?)(?P<id>\d+)_question_\d+_(?P<order>\d+)_(?P<file>.+)"),  # a quiz
    re.compile(r"(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+)_(?P<file>(?:text|link)\.html)"),
    # A group may be called team_1. Its number is shorter than the user's id, which follows it.
    re.compile(
        r"(?P<name>\D*?_(?:\d(?=_\d\d)|\d\d(?=_\d{3})))_(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)"
    ),
    re.compile(r"(?P<name>.*?)_(?P<late>LATE_)?(?P<id>\d+)_(?P<order>\d+)_(?P<file>.+)"),
)
ADDED = re.compile(r"index\.html|submission_metadata\.yml|.+_attempt_[\d-]+\.txt")  # by an LMS
DATED = re.compile(r"\D*_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")


def _folder_or_file(pattern: re.Pattern, path: PurePosixPath) -> tuple[re.Match, str] | None:
    """The first part of `path` that fits, and the file's own name."""
    for part in path.parts:
        if found := pattern.fullmatch(part):
            return found, (found["file"] or part) if part == path.name else path.name
    return None


def _owner(lms: str, found: re.Match, late: bool = False) -> Owner:
    return Owner(safe_name(f"{found['name']}_{found['id']}"), f"{lms}:{found['id']}", late)


def _moodle(entries: Entries, assignment: str) -> Iterator[Upload]:
    """The id is a participant's, or a team's. Only the worksheet can tell which."""
    for path, entry in entries.items():
        if fit := _folder_or_file(MOODLE, path):
            found, file = fit
            yield Upload(_owner("moodle", found), {path: file}, entry.modified, True, found["name"])


def _brightspace_time(text: str) -> float | None:
    """The value of ``Oct 10, 2025 122 PM``; None in another language."""
    for day in "%b %d, %Y", "%d %B, %Y", "%d %B %Y":
        try:
            time = datetime.strptime(re.sub(r"(\d\d [AP]M)", r":\1", text), f"{day} %I:%M %p")
        except ValueError:
            continue
        return time.replace(tzinfo=UTC).timestamp()
    return None


def _brightspace(entries: Entries, assignment: str) -> Iterator[Upload]:
    for path in entries:
        if fit := _folder_or_file(BRIGHTSPACE, path):
            found, file = fit
            order = _brightspace_time(found["when"])
            yield Upload(_owner("brightspace", found), {path: file}, order, name=found["name"])


def _blackboard(entries: Entries, assignment: str) -> Iterator[Upload]:
    """The title and the user may both hold underscores. An attempt's receipt tells them apart."""
    fits = {path: found for path in entries if (found := BLACKBOARD.fullmatch(path.name))}
    heads = [found["head"].split("_")[:-1] for found in fits.values()]
    shared = itertools.takewhile(lambda words: len(set(words)) == 1, zip(*heads, strict=False))
    title = "_".join(words[0] for words in shared)
    people = {}
    for path, found in fits.items():
        if not (found["file"] or entries[path].refusal):
            said = re.match(r".*?: (.*) \((.+)\)", entries[path].read().decode(errors="replace"))
            if said and found["head"].endswith(f"_{said[2]}"):
                people[found["head"]] = said.groups()
    with_files = {(found["head"], found["when"]) for found in fits.values() if found["file"]}
    for path, found in fits.items():
        if found["file"] or (found["head"], found["when"]) not in with_files:
            name, user = people.get(found["head"], ("", found["head"].removeprefix(f"{title}_")))
            files, order = {path: found["file"] or "text.txt"}, int(found["when"].replace("-", ""))
            yield Upload(Owner(safe_name(user)), files, order, name=name)


def _gradescope(entries: Entries, assignment: str) -> Iterator[Upload]:
    """Each member of a group is given the group's files."""
    folders = defaultdict(list)
    for path in entries:
        if folder := next((p for p in path.parts[:-1] if re.fullmatch(r"submission_\d+", p)), ""):
            folders[folder].append(path)
    for path in entries:
        if path.name != "submission_metadata.yml" or entries[path].refusal:
            continue
        import yaml

        try:
            for folder, about in yaml.load(entries[path].read(), yaml.BaseLoader).items():
                for person in about[":submitters"] if folder in folders else ():
                    logins = tuple(filter(None, map(person.get, (":email", ":sid"))))
                    yield Upload(
                        Owner(safe_name([*logins, f"{person[':name']}_{folder}"][0])),
                        {file: file.name for file in folders[folder]},
                        int(folder.removeprefix("submission_")),
                        name=person[":name"],
                        logins=logins,
                    )
        except (yaml.YAMLError, AttributeError, KeyError, TypeError):
            raise CourseError(f"{path} is not as Gradescope writes it. Export again.") from None


def _canvas(entries: Entries, assignment: str) -> Iterator[Upload]:
    uploads, ids_in = [], defaultdict(set)
    for path in entries:
        found = next(filter(None, (pattern.fullmatch(path.name) for pattern in CANVAS)), None)
        if not found or DATED.match(path.name) or found["name"] == assignment:
            continue
        parts, anonymous = found.groupdict(), found.re is ANONYMOUS
        owner = _owner("anonymous" if anonymous else "canvas", found, bool(parts.get("late")))
        upload = Upload(owner, {path: found["file"]}, name=found["name"])
        if order := parts.get("order"):
            # Canvas reads the first two numbers that stand alone as the user and the attachment.
            plain = found["name"].replace("_", "-") + "-" * found["name"].isdigit()
            upload.order = int(order)
            upload.attachment = f"{plain}_{found['id']}_{order}_{found['file']}"
        uploads.append(upload)
        ids_in[path.parent].add(owner.lms_id)
    # With a folder for each student, an id that recurs is part of a name that students chose.
    if len(set().union(*ids_in.values())) >= len(ids_in) or max(map(len, ids_in.values())) > 1:
        yield from uploads


def _by_path(entries: Entries, assignment: str) -> Iterator[Upload]:
    """nbgrader's STUDENT/ASSIGNMENT/FILE, or else STUDENT.ipynb and STUDENT/FILE."""

    def common(path: PurePosixPath) -> bool:
        return names_nobody(path.stem, assignment)

    inside = {p: p.parts.index(assignment, 1) for p in entries if assignment in p.parts[1:-1]}
    if any(map(common, inside)) or len({p.parts[:i] for p, i in inside.items()}) > 1:
        places = {path: index - 1 for path, index in inside.items()}
    else:
        depth = 0  # of the folders that merely wrap the rest
        while len({p.parts[depth] for p in entries}) == 1 and all(
            len(p.parts) > depth + 1 + common(p) for p in entries
        ):
            depth += 1
        places = dict.fromkeys(entries, depth)
    homes: dict[str, tuple[str, ...]] = {}
    for path, place in places.items():
        in_folder = place < len(path.parts) - 1
        name = path.parts[place] if in_folder else path.stem
        if homes.setdefault(name, path.parts[:place]) != path.parts[:place]:
            raise CourseError(f"Two folders are called {name}, one in {path}. Rename one.")
        if not names_nobody(name, assignment):
            file = path.name if in_folder else f"{assignment}{path.suffix}"
            yield Upload(Owner(safe_name(name)), {path: file})


def _gathered(singles: Iterable[Upload], by_attempt: bool) -> list[Upload]:
    """Join the files that came together: those of one attempt, or of one student's download."""
    uploads: dict[tuple, Upload] = {}
    for single in singles:
        owner, (path, *_) = single.owner, single.files
        place = path.parent if single.attachment else None
        key = owner.lms_id or owner.student, single.order if by_attempt else place
        upload = uploads.setdefault(key, single)
        if upload.owner.student != owner.student:
            raise CourseError(
                f"{upload.owner.student} and {owner.student} have one id, so whose files they are "
                "is unclear. Rename those files, or grade each with --student."
            )
        upload.files |= single.files
        upload.owner = replace(owner, late=owner.late or upload.owner.late)
        if single.order is not None:
            upload.order = max(single.order, upload.order or 0)
        if single.attachment.lower().endswith(".ipynb"):
            upload.attachment = single.attachment
    return sorted(uploads.values(), key=lambda upload: (upload.owner.student, -(upload.order or 0)))


def attribute(entries: Entries, assignment: str) -> tuple[list[Upload], list[PurePosixPath]]:
    """Sort a download's files into uploads, each student's newest first, and those of nobody."""
    for read in _gradescope, _moodle, _brightspace, _blackboard, _canvas, _by_path:
        singles = list(read(entries, assignment))
        owned = {path for single in singles for path in single.files}
        if 2 * len(owned) >= len(entries):
            break
    strays = [path for path in entries if path not in owned and not ADDED.fullmatch(path.name)]
    if any(assignment in path.parts[1:-1] for path in owned):  # among other assignments' folders
        strays = [path for path in strays if len(path.parts) < 3 or assignment in path.parts]
    return _gathered(singles, read in (_gradescope, _brightspace, _blackboard)), strays
