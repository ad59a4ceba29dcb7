"""Scoring the toy assignment."""

import json
from pathlib import Path

from cs4786lib.grading import notebooks
from cs4786lib.grading.assignment import Assignment
from cs4786lib.grading.scoring import score
from tests import toy


def parsed(notebook):
    return notebooks.parse(json.dumps(notebook).encode(), Path("hw00_toy.ipynb"))


TOY = Assignment.of(parsed(toy.master()))


def scored(notebook, assignment=TOY, seconds=5):
    return score(parsed(notebook), assignment, seconds)


def edited(notebook, name, source):
    toy.find(notebook, name).source = source
    return notebook
