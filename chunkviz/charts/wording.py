"""Results in words, for pages and reports."""

from chunkviz.analysis.filtered import RowFilter
from chunkviz.common import Array, counted
from chunkviz.project.rules import Description


def filter_sentence(used: RowFilter | None) -> str:
    if used is None:
        return ""
    return f"The row filter keeps {used.kept:,} of {used.total:,} rows, and only those count: {'; '.join(used.terms)}."


def seeds_record(gains: Array) -> str:
    """How one side did against another, from its gain on each seed. Every seed is accounted for."""
    gains = gains.round(9)
    rest = {"tied": int((gains == 0).sum()), "behind": int((gains < 0).sum())}
    *parts, last = (
        f"ahead on {(gains > 0).sum()} of {counted(len(gains), 'seed')}",
        *(f"{word} on {count}" for word, count in rest.items() if count),
    )
    return f"{', '.join(parts)} and {last}" if parts else last


def rule_record(rule: Description | None, among: str = "") -> str:
    """How well a rule does, among the table's rows or those named."""
    if rule is None:
        return "No short rule tells its rows from the others."
    others = counted(rule.matched - rule.hits, "other") if rule.matched > rule.hits else "no other"
    return f"Fits {rule.hits:,} of its {counted(rule.group, 'row')}, and {others}{among and f' among the {among}'}."
