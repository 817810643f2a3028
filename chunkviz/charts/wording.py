"""Results in words, for pages and reports."""

from chunkviz.common import counted
from chunkviz.project.rules import Description

_PURPOSES = {
    "their ranges": "to find each goal's best and worst value",
    "their standard deviation": "to find how widely the scores vary",
    "clustering on them": "to cluster on them",
}


def uncounted(look: str) -> str:
    """What the count of evaluations leaves out, given `Study.uncounted_look`."""
    purposes = " and ".join(purpose for need, purpose in _PURPOSES.items() if need in look)
    return purposes and f"Only poles count as evaluations. Every row's goals were also read once, {purposes}."


def rule_record(rule: Description | None, among: str = "") -> str:
    """How well a rule does, among the table's rows or those named."""
    if rule is None:
        return "No short rule tells its rows from the others."
    others = counted(rule.matched - rule.hits, "other") if rule.matched > rule.hits else "no other"
    return f"Fits {rule.hits:,} of its {counted(rule.group, 'row')}, and {others}{among and f' among the {among}'}."
