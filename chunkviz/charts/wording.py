"""Results in words, for pages and reports."""

from chunkviz.common import counted
from chunkviz.project.rules import Description


def rule_record(rule: Description | None, among: str = "") -> str:
    """How well a rule does, among the table's rows or those named."""
    if rule is None:
        return "No short rule tells its rows from the others."
    others = counted(rule.matched - rule.hits, "other") if rule.matched > rule.hits else "no other"
    return f"Fits {rule.hits:,} of its {counted(rule.group, 'row')}, and {others}{among and f' among the {among}'}."
