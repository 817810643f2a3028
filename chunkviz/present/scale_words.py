"""A shared scale of answers in words, for the Data page and for Groups."""

from chunkviz.project.scales import SharedScale
from chunkviz.tables.errors import listed

GUESS = "The order is a guess, from which answers are given together: check it, and which end is the low one."


def scale_sentence(scale: SharedScale) -> str:
    order, count = " < ".join(scale.answers), len(scale.columns)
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
