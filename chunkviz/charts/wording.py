"""Results in words, for pages and reports."""

import numpy as np

from chunkviz.analysis.audit import Luck, Outcome, Totals
from chunkviz.common import counted
from chunkviz.project.rules import Description


def four_numbers(outcome: Outcome, totals: Totals) -> list[tuple[str, str, str]]:
    """The headline of one tolerance: for each number its name, its value and what to set it against."""
    rows, best = totals.rows, f"{outcome.best_kept:.2f}" if np.isfinite(outcome.best_kept) else "none"
    return [
        ("Rows kept", f"{outcome.rows:,}", f"of {rows:,}"),
        ("Evaluations", f"{outcome.evaluations:,}", f"N = {rows:,} · 2·log₂N = {2 * np.log2(rows):.0f}"),
        ("Front rows kept", f"{outcome.front:,}", f"of {totals.front:,}"),
        ("Best score kept", best, f"the table's best is {totals.best_score:.2f}"),
    ]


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


def rule_record(rule: Description | None, among: str) -> str:
    """How well a rule does, in one sentence."""
    if rule is None:
        return "No rule of three conditions fits well."
    return (
        f"Precision {rule.precision:.0%}: {rule.hits:,} of the {rule.matched:,} {among} that fit are in this niche. "
        f"Coverage {rule.coverage:.0%}: it fits {rule.hits:,} of its {counted(rule.group, 'row')}."
    )
