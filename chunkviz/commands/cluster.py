"""`chunkviz cluster`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chunkviz.commands.common import say, steps, taking
from chunkviz.commands.opening import File, Opening, opening_options
from chunkviz.commands.saving import PROJECT, TABLES, check_output, kind_of, save_table
from chunkviz.common import counted
from chunkviz.files import write_atomically

if TYPE_CHECKING:
    from chunkviz.project.project import Project

_OUTPUT = (
    "Save the rows with their leaf (.csv, .xlsx), the tree (.json), "
    "a web page with the live view (.html) or the project (.chunkviz)."
)


@taking(opening=opening_options)
def cluster(
    file: File, opening: Opening, output: Annotated[Path | None, typer.Option("--output", "-o", help=_OUTPUT)] = None
) -> None:
    """Cluster a table and print the tree's trace."""
    check_output(output, (*TABLES, ".json", ".html", PROJECT), file)
    with steps("Reading") as step:
        from chunkviz.analysis.outline import trace

        project = opening.project(file)
        step("Clustering")
        clustering, leaves = project.clustering, project.leaves
        if output is not None:
            step("Saving")
            _save(project, output)
    print("\n".join(trace(clustering.tree)))
    summary = f"{counted(len(leaves), 'row')}, {counted(int(leaves.max()) + 1, 'leaf', 'leaves')}"
    pruned = f"; {(leaves < 0).sum():,} rows pruned after {counted(len(clustering.evaluated), 'evaluation')}"
    say(summary + (pruned if project.settings.prune else "") + ".")


def _save(project: "Project", output: Path) -> None:
    from chunkviz.analysis.outline import tree_json
    from chunkviz.tables.export import with_leaves

    if kind_of(output) == PROJECT:
        project.save(output)
    elif kind_of(output) == ".json":
        write_atomically(output, tree_json(project.clustering, project.table))
    elif kind_of(output) == ".html":
        project.to_html(output)
    else:
        save_table(with_leaves(project.table, project.leaves), output)
