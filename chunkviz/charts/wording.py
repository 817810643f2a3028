"""Results in words, for pages and reports."""

from chunkviz.analysis.audit import Luck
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


def luck_sentence(luck: Luck) -> str:
    if not luck.evaluations.any():
        return "Nothing was evaluated at these settings, so there is nothing to compare: lower depthMin."
    found = ("about as good a row as", "a better row than", "a worse row than")[luck.found.verdict]
    front = ("about as much of the front as", "more of the front than", "less of the front than")[luck.front.verdict]
    verdicts = {luck.found.verdict, luck.front.verdict}
    if 1 in verdicts:
        opening = "A mixed result" if -1 in verdicts else "Not luck" if verdicts == {1} else "Partly luck"
    else:
        opening = "Worse than chance" if -1 in verdicts else "No better than chance"
    return (
        f"{opening}: over {len(luck.evaluations)} seeds, pruning finds {found} random evaluation does "
        f"(score {luck.found.pruning.mean():.2f} against {luck.found.chance.mean():.2f}), and keeps {front} "
        f"random choice does ({luck.front.pruning.mean():.0%} against {luck.front.chance.mean():.0%})."
    )


def rule_record(rule: Description | None, among: str = "") -> str:
    """How well a rule does, among the table's rows or those named."""
    if rule is None:
        return "No short rule tells its rows from the others."
    others = counted(rule.matched - rule.hits, "other") if rule.matched > rule.hits else "no other"
    return f"Fits {rule.hits:,} of its {counted(rule.group, 'row')}, and {others}{among and f' among the {among}'}."
