"""A shared scale of answers in words, for the Data page and for Groups."""

from collections.abc import Sequence

from chunkviz.project.scales import SharedScale
from chunkviz.tables.errors import listed

_MOST_SHOWN = 11
GUESS = "The order is a guess, from which answers are given together: check it, and which end is the low one."


def in_order(answers: Sequence[str]) -> str:
    """With arrows if they have signs of their own, as "> 60" has, and without the middle of a long order."""
    shown = answers if len(answers) <= _MOST_SHOWN else [*answers[:4], "…", *answers[-2:]]
    return (" → " if any({"<", ">"} & set(answer) for answer in shown) else " < ").join(shown)


def scale_sentence(scale: SharedScale) -> str:
    order, count = in_order(scale.answers), len(scale.columns)
    said = [f"{count:,} columns {'seem to share' if scale.source == 'guess' else 'share'} a scale: {order}."]
    if scale.source == "guess":
        said.append(GUESS)
    if scale.off_scale:
        said.append(f"Off the scale, like a blank: {listed(scale.off_scale)}.")
    if not scale.unordered:
        said.append("All have this order.")
    elif len(scale.unordered) < count:
        said.append(f"It is missing from {len(scale.unordered):,} of them.")
    else:
        said.append("Now any two of these answers are equally far apart.")
    return " ".join(said)
