"""Segments and odd rows in words, for the pages and the commands."""

import math

from chunkviz.common import counted
from chunkviz.project.odd_rows import OddRows
from chunkviz.project.outcomes import Estimate, Outcome
from chunkviz.project.segments import Explanation, Segment
from chunkviz.tables.errors import listed

NOT_CAUSE = "A segment shows what goes with the outcome, not what causes it."


def interval(outcome: Outcome, estimate: Estimate) -> str:
    return " to ".join(outcome.show(estimate.low, estimate.high))


def _bracket(outcome: Outcome, estimate: Estimate) -> str:
    """One row gives a mean no interval."""
    return "" if math.isnan(estimate.low) else f" (95% interval {interval(outcome, estimate)})"


def with_interval(outcome: Outcome, estimate: Estimate) -> str:
    return outcome.show(estimate.value)[0] + _bracket(outcome, estimate)


def against_all(outcome: Outcome, estimate: Estimate) -> str:
    """'70% of 916 (95% interval 67% to 73%), against 27% of all'."""
    return outcome.against_all(estimate, _bracket(outcome, estimate))


def segments_headline(found: Explanation) -> str:
    if not found.segments:
        return f"No segment differs on {found.outcome} by more than chance."
    return f"{counted(len(found.segments), 'segment differs', 'segments differ')} on {found.outcome}."


def segments_basis(found: Explanation) -> list[str]:
    """What the segments rest on, and what was left out."""
    known = len(found.outcome.values) - found.blank
    sample = f", a sample of the {known:,}" if found.searched + found.held_out < known else ""
    said = [f"Rules were sought on {counted(found.searched, 'row')} and tested on {found.held_out:,} others{sample}."]
    if found.copies:
        said.append(f"The test does not count {counted(found.copies, 'copy', 'copies')} of other rows.")
    if found.blank:
        said.append(f"Left out for having no outcome: {counted(found.blank, 'row')}.")
    if found.restating:
        said.append(f"Left out for only restating the outcome: {listed(found.restating)}.")
    said += _counters(found.counters)
    return [*said, NOT_CAUSE] if found.segments else said


def _counters(names: tuple[str, ...]) -> list[str]:
    return [f"Left out for only counting the rows: {listed(names)}."] if names else []


def evidence(segment: Segment) -> str:
    outcome, held = segment.outcome, segment.held_out
    return (
        f"95% interval {interval(outcome, segment.estimate)}. On its {counted(held.size, 'held-out row')}: "
        f"{outcome.show(held.value)[0]} ({interval(outcome, held)})."
    )


def odd_headline(found: OddRows) -> str:
    if not found.standing_out:
        return "No row stands out by its distance from others, or by a stray number or date. These are the oddest."
    count = counted(found.standing_out, "row stands", "rows stand")
    return f"{'At least ' if found.may_be_more else ''}{count} out from the rest."


def odd_basis(found: OddRows) -> list[str]:
    said = [
        "Oddness is a row's distance from its nearest rows, where a usual row's is 1. A stray value raises it.",
        f"Given how this table's rows thin out, one stands out above {found.bar:.1f}.",
        *_counters(found.counters),
    ]
    return [*said, "Only the rows that lie far from a sample of the table were ranked."] if found.is_screened else said
