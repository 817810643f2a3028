"""The `chunkviz` command."""

import io
import os
import sys

import typer

from chunkviz.commands.assign import assign
from chunkviz.commands.cluster import cluster
from chunkviz.commands.common import printable
from chunkviz.commands.groups import groups
from chunkviz.commands.inspect import inspect
from chunkviz.commands.next import next_runs
from chunkviz.commands.options import options
from chunkviz.commands.reading import how_to_answer
from chunkviz.commands.serve import serve
from chunkviz.tables.errors import TableError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for _command in (serve, inspect, cluster, groups, assign, options):
    app.command()(_command)
app.command("next")(next_runs)


@app.callback(invoke_without_command=True)
def chunkviz(context: typer.Context) -> None:
    """See how a table divides into niches. With no command, opens the app."""
    if context.invoked_subcommand is None:
        serve()


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe cannot hold every sign, or every user's text
    try:
        app()
    except TableError as error:
        hint = f" {how_to_answer(error.question)}" if error.question else ""
        sys.exit(f"chunkviz: {printable(str(error) + hint)}")
    except OSError as error:
        where = f"{os.fspath(error.filename)}: " if error.filename else ""
        sys.exit(f"chunkviz: {where}{error.strerror or error}")
