"""A command's output file: checked before the work, and written whole or not at all."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from chunkviz.files import check_writable, write_atomically
from chunkviz.tables.errors import TableError

if TYPE_CHECKING:
    import pandas as pd

TABLES = (".csv", ".xlsx")
PROJECT = ".chunkviz"


def check_output(output: Path | None, suffixes: Collection[str], *inputs: str | Path) -> None:
    """Only a project may be saved over the file that it came from."""
    if output is None:
        return
    if kind_of(output) not in suffixes:
        *others, last = suffixes
        raise TableError(f"The output can be saved as {', '.join(others)}{' or ' * bool(others)}{last}.")
    is_input = output.exists() and any(Path(path).exists() and output.samefile(path) for path in inputs)
    if is_input and kind_of(output) != PROJECT:
        raise TableError("The output would overwrite the table itself. Give it another name.")
    check_writable(output)


def kind_of(output: Path) -> str:
    return ".csv" if output.suffix.lower() in (".txt", "") else output.suffix.lower()


def save_table(frame: "pd.DataFrame", output: Path) -> None:
    from chunkviz.tables import export

    write_atomically(output, (export.to_excel if kind_of(output) == ".xlsx" else export.to_csv)(frame))
