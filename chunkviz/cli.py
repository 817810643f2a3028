"""The `chunkviz` command."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from chunkviz.common import counted
from chunkviz.tables.errors import TableError

if TYPE_CHECKING:
    from chunkviz.tables.table import Table

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
_stderr = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def _reading(help_: str, *names: str) -> Any:
    return typer.Option(*names, help=help_, rich_help_panel="Reading the file (worked out if not given)")


Separator = Annotated[str | None, _reading("One character, or comma, semicolon, tab, pipe or space.")]
Encoding = Annotated[str | None, _reading("Such as utf-8 or cp1251.")]
Decimal = Annotated[str | None, _reading("The decimal mark: . or ,")]
Header = Annotated[int | None, _reading("The header's line, from 1; 0 for none.")]
Sheet = Annotated[str | None, _reading("A workbook's sheet, by name.")]
DayFirst = Annotated[bool | None, _reading("The order in dates like 01/02/2024.", "--day-first/--month-first")]


@app.callback(invoke_without_command=True)
def chunkviz(context: typer.Context) -> None:
    """See how a table divides into niches. With no command, opens the app."""
    if context.invoked_subcommand is None:
        serve()


@app.command()
def serve(
    file: Annotated[Path | None, typer.Argument(help="A table to offer to everyone who opens the app.")] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 lets a class in.")] = "127.0.0.1",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    separator: Separator = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
    header: Header = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
) -> None:
    """Run the app."""
    from chunkviz.ui import hosting

    if file is not None:
        options = {"separator": separator, "encoding": encoding, "decimal": decimal, "header": header}
        with _steps() as steps:
            steps.add_task("Reading")
            hosting.offer(_read(file, sheet=sheet, day_first=day_first, **options))
    hosting.serve(host, port, open_browser=not no_browser)


@app.command()
def cluster(
    file: Annotated[Path, typer.Argument(help="The table.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save the rows with their leaf: .csv or .xlsx.")
    ] = None,
    min_size: Annotated[int | None, typer.Option(min=2, help="Rows needed to split. By default, √N.")] = None,
    depth: Annotated[int, typer.Option(min=0, help="The deepest level.")] = 10,
    prune: Annotated[bool, typer.Option("--prune", help="Drop the half of a clearly worse pole.")] = False,
    wriggle: Annotated[float, typer.Option(min=0, max=1, help="The gap in score that drops a half.")] = 0.2,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    separator: Separator = None,
    encoding: Encoding = None,
    decimal: Decimal = None,
    header: Header = None,
    sheet: Sheet = None,
    day_first: DayFirst = None,
) -> None:
    """Cluster a table and print the tree's trace."""
    if output is not None and output.exists() and file.exists() and output.samefile(file):
        raise TableError("The output would overwrite the table itself. Give it another name.")
    if output is not None and output.suffix.lower() not in (".csv", ".xlsx", ".txt", ""):
        raise TableError("The output can be saved as .csv or .xlsx.")
    if wriggle != wriggle:
        raise TableError("wriggle must be a number from 0 to 1.")
    with _steps() as steps:
        step = steps.add_task("Reading")
        options = {"separator": separator, "encoding": encoding, "decimal": decimal, "header": header}
        table = _read(file, sheet=sheet, day_first=day_first, **options)
        if prune and not table.goals:
            raise TableError(
                "Pruning needs goals: end a numeric column's name with + to maximise it, or - to minimise."
            )
        steps.update(step, description="Clustering")
        from chunkviz.analysis.outline import trace
        from chunkviz.project.settings import Settings
        from chunkviz.project.study import Study
        from chunkviz.tables import export

        model = Settings(min_size, depth, seed).estimator().set_params(prune=prune, wriggle=wriggle)
        model.fit(Study(table).matrix("decisions"), goals=table.goal_matrix())
        if output is not None:
            steps.update(step, description="Saving")
            write = export.to_excel if output.suffix.lower() == ".xlsx" else export.to_csv
            output.write_bytes(write(export.with_leaves(table, model.labels_)))
    print("\n".join(trace(model.tree_)))
    summary = f"{counted(len(table), 'row')}, {counted(int(model.labels_.max()) + 1, 'leaf', 'leaves')}"
    pruned = f"; {(model.labels_ < 0).sum():,} rows pruned after {counted(len(model.evaluated_), 'evaluation')}"
    _stderr.print(summary + (pruned if prune else "") + ".")


def _steps() -> Progress:
    columns = SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn()
    return Progress(*columns, console=_stderr, transient=True, disable=not _stderr.is_terminal)


def _read(file: Path, **options: Any) -> "Table":
    from chunkviz.tables.read.source import read_table

    table = read_table(file, **options)
    for note in table.notes:
        _stderr.print(_printable(note))
    return table


def _printable(text: str) -> str:
    """A file's text must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def main() -> None:
    try:
        app()
    except TableError as error:
        hint = f" Use --{error.question.option.replace('_', '-')}." if error.question else ""
        sys.exit(f"chunkviz: {_printable(str(error))}{hint}")
    except OSError as error:
        where = f"{os.fspath(error.filename)}: " if error.filename else ""
        sys.exit(f"chunkviz: {where}{error.strerror or error}")
