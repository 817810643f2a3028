"""New rows, read and encoded as a table's own were, and dropped down its tree."""

from dataclasses import dataclass
from typing import IO, Any, TypeAlias

import pandas as pd

from chunkviz.common import Array
from chunkviz.engine.kernels.grow import descend
from chunkviz.files import FilePath
from chunkviz.project.grouping import Grouping
from chunkviz.project.groups import grouped
from chunkviz.project.settings import Settings
from chunkviz.project.study import Study
from chunkviz.tables import export
from chunkviz.tables.errors import TableError
from chunkviz.tables.read.source import read_table
from chunkviz.tables.table import Table

NewRows: TypeAlias = pd.DataFrame | Table | FilePath | bytes | IO[bytes]


@dataclass(frozen=True, eq=False)
class Assigned:
    rows: pd.DataFrame
    leaves: Array
    groups: Array | None
    """Each row's group, by name."""
    notes: list[str]
    """What had to be assumed in encoding them."""
    reading_notes: list[str]

    def frame(self) -> pd.DataFrame:
        """The rows with `leaf` and `group`. Columns of theirs with those names become `leaf_2` and `group_2`."""
        added = self._added(self.leaves)
        moved = {name: export.unused_name(name, [*map(str, self.rows), *added]) for name in added}
        return export.beside(self.rows.rename(columns=moved), added)

    def for_export(self) -> pd.DataFrame:
        added = self._added(export.leaf_cells(self.leaves))
        return export.beside(self.rows, {export.unused_name(name, self.rows): cells for name, cells in added.items()})

    def _added(self, leaves: Array) -> dict[str, Array]:
        return {"leaf": leaves} | ({} if self.groups is None else {"group": self.groups})


def assign(
    study: Study, settings: Settings, grouping: Grouping | None, new_rows: NewRows, reading: dict[str, Any]
) -> Assigned:
    if isinstance(new_rows, pd.DataFrame):
        shown, cells, notes = new_rows, new_rows, []
    else:
        table = new_rows if isinstance(new_rows, Table) else _read_alike(study.table, new_rows, reading)
        shown, cells, notes = export.with_columns(table, {}), table.whole.frame, list(table.reading.notes)
    clustering = study.clustering(settings)
    matrix, assumed = study.table.encoder(study.columns(settings.space)).encode(cells)
    leaves = clustering.tree.leaf_number[descend(clustering.tree, clustering.grown.placement.place(matrix))]
    found = None if grouping is None else grouped(study, settings, grouping)
    groups = None if found is None else found.names_of(found.division.assign(matrix))
    return Assigned(shown, leaves, groups, assumed, notes)


def _read_alike(fitted: Table, source: Any, reading: dict[str, Any]) -> Table:
    """With the fitted table's types, since a few rows may not show that a column holds codes or dates."""
    used = fitted.decisions + fitted.goals
    types = {name: fitted.kinds[shown] for shown in used for name in (shown, fitted.name_as_read(shown))}
    options: dict[str, Any] = reading | {"types": types | reading.get("types", {}), "strict": False}
    table = read_table(source, **options)
    if doubts := [q for q in table.questions if q.option == "day_first" and "date" in types.values()]:
        raise TableError(doubts[0].text, doubts[0])
    return table
