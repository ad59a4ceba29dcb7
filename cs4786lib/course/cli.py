"""The ``cs4786`` command."""

from typing import Any

import click

from cs4786lib.course.commands import author, instructor, student
from cs4786lib.grading.errors import CourseError


class Refusal(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Show an expected problem as a message, without a traceback."""
        try:
            return super().invoke(ctx)
        except (CourseError, OSError) as error:
            raise Refusal(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cs4786")
def main() -> None:
    """A machine-learning course in Jupyter, from PCA through online learning."""


for module in student, instructor, author:
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
