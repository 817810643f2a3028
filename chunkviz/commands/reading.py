"""The options that say how to read a file."""

from typing import Annotated, Any

import typer

from chunkviz.commands.common import given
from chunkviz.tables.errors import Question


def _option(help_: str, *names: str) -> Any:
    return typer.Option(*names, help=help_, rich_help_panel="Reading the file (worked out if not given)")


def reading_options(
    separator: Annotated[str | None, _option("One character, or comma, semicolon, tab, pipe or space.")] = None,
    encoding: Annotated[str | None, _option("Such as utf-8 or cp1251.")] = None,
    decimal: Annotated[str | None, _option("The decimal mark: . or ,")] = None,
    header: Annotated[int | None, _option("The header's line, from 1; 0 for none.")] = None,
    sheet: Annotated[str | None, _option("A workbook's sheet, by name.")] = None,
    day_first: Annotated[
        bool | None, _option("The order in dates like 01/02/2024.", "--day-first/--month-first")
    ] = None,
) -> dict[str, Any]:
    """As keywords for `read_table`."""
    return given(
        separator=separator, encoding=encoding, decimal=decimal, header=header, sheet=sheet, day_first=day_first
    )


def reading_flags(options: dict[str, Any]) -> list[str]:
    """The way back: the words of a command that give these keywords."""
    return [
        ("--day-first" if value else "--month-first")
        if name == "day_first"
        else f"--{name}={value}".replace("\t", "tab")
        for name, value in options.items()
    ]


def how_to_answer(question: Question) -> str:
    return f"Use --{question.option.replace('_', '-')}."
