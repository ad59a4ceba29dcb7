"""Formgrader's page for one submission. It needs no network, and runs nothing of the student's."""

import json
from pathlib import Path
from typing import Any

import pygments
from markupsafe import Markup
from nbgrader.server_extensions.formgrader.handlers import template_path
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from cs4786lib.grading.classroom import gradebook, markup
from cs4786lib.grading.classroom.work import Work

TEMPLATES = markup.templates(Path(template_path, "formgrade"))


def _colored(source: str) -> Markup:
    return Markup(pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))


class SubmissionPage:
    """Stands in for the exporter with which Formgrader would turn a notebook into HTML."""

    def __init__(self, work: Work) -> None:
        self.work = work

    def from_filename(self, filename: str, resources: dict[str, Any]) -> tuple[str, Any]:
        key = resources["assignment_id"], resources["student"]
        with gradebook.opened(self.work.gradebook) as book:
            result, history = book.result(*key), book.history(*key)
        marks = result.marks.values() if result else ()
        page = TEMPLATES.get_template("formgrader.html").render(
            colored=_colored,
            resources=resources,
            result=result,
            earlier=history.earlier,
            acceptable=any(mark.waiting and mark.base is not None for mark in marks),
            cells=json.loads(Path(filename).read_bytes())["cells"],
            colors="\n".join(HtmlFormatter().get_token_style_defs(".source")),
        )
        return page, resources
