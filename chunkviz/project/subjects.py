"""Groups of subjects: those of a column of sentences, with no other column in the distance."""

from chunkviz.project.project import Project


def group_by_text(project: Project, column: str) -> None:
    """The other decisions become labels, which each group still shows. Only if `column` is still a decision."""
    if column in (decisions := project.table.decisions):
        project.set_roles({name: "label" for name in decisions if name != column})
