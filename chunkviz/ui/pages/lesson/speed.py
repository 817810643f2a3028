"""Chapter 5: why CHUNK is fast, and what that costs."""

from collections.abc import Callable

from chunkviz.lesson import race
from chunkviz.lesson.figures.measures import duration, quality_figure, race_figure
from chunkviz.ui import widgets
from chunkviz.ui.pages.lesson import Lesson, Quiz, Screen

_FAIR = "Timed on this server: all compiled code, on one thread."


def _run(lesson: Lesson, contest: Callable[..., race.Race]) -> race.Race:
    with widgets.progress("Racing") as progress:
        return contest(lesson.table("blobs", race.SIZES[-1], noise=3), progress=progress)


def distances(lesson: Lesson) -> Screen:
    result = _run(lesson, race.to_single_rows)
    ours, theirs = result["CHUNK"][-1], result["GAC"][-1]
    return Screen(
        "Count the distances",
        "The obvious way to cluster is to merge each row with its nearest neighbour, again and again. "
        "That is **GAC**: it measures every pair of rows, and then every pair of the merged groups. "
        "CHUNK needs three distances a row for each level of its tree.",
        race_figure(result, "distances"),
        readout=f"At {ours.rows:,} rows:  \nCHUNK **{ours.distances:,}**  \nGAC **{theirs.distances:,}**",
        footnote="GAC is greedy agglomerative clustering. Each grid line is ten times the one below.",
    )


def times(lesson: Lesson) -> Screen:
    result = _run(lesson, race.to_single_rows)
    ours, theirs = result["CHUNK"][-1], result["GAC"][-1]
    return Screen(
        "Now race them",
        "Both build their whole tree, down to single rows. On a small table it hardly matters which you use. "
        "But the steeper line pulls away: twice the rows make four times the pairs.",
        race_figure(result, "seconds"),
        readout=f"At {ours.rows:,} rows:  \nCHUNK **{duration(ours.seconds)}**  \nGAC **{duration(theirs.seconds)}**",
        footnote=_FAIR,
    )


def rivals(lesson: Lesson) -> Screen:
    return Screen(
        "Others avoid all pairs too",
        "**k-means** moves a few centres to the middle of their nearest rows, over and over. "
        "**Mini-batch** does so with a few rows at a time, and **Elkan** skips distances that cannot matter. "
        "**Canopy** first makes rough groups, and compares only within them.",
        race_figure(_run(lesson, race.to_clusters), "seconds"),
        readout="This time everyone stops early, at about √N clusters.",
        footnote=f"{_FAIR} The two k-means pay a fixed cost to start. Refined CHUNK comes in the next chapter.",
    )


def quality_question(lesson: Lesson) -> Screen:
    result = _run(lesson, race.to_clusters)
    loose, last = race.looseness(result), result["CHUNK"][-1]
    fastest, tightest = (min(result, key=lambda name: result[name][-1].seconds), min(loose, key=loose.__getitem__))
    because = f"The fastest is {fastest}, at {loose[fastest]:.2f}× the tightest. The tightest is {tightest}."
    return Screen(
        "And how good are the clusters?",
        "A cluster is **loose** when its rows lie far from its centre. "
        "Here is what each method spent; the bars will compare its clusters with the tightest.",
        quality_figure(result, lesson.answered),
        quiz=Quiz("Does the fastest make the tightest clusters?", ["Yes", "No"], int(loose[fastest] > 1), because),
        footnote=f"{last.rows:,} rows. Looseness is the sum of squared distances to the centres.",
    )


SPEED = [distances, times, rivals, quality_question]
