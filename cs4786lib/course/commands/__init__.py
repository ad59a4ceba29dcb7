"""The subcommands. Each imports what it needs when it runs, so that ``--help`` is instant."""

from pathlib import Path

import click

WORK = click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for submissions, feedback and the gradebook.  [default: work/ in the clone]",
)
