"""The tree that the sliders trim: every node that moving one of them can bring into view."""

from dataclasses import dataclass, replace

import numpy as np

from chunkviz.common import Array
from chunkviz.engine.tree import Status
from chunkviz.project.cache import cached
from chunkviz.project.settings import MOST_DEPTH, USUAL_DEPTH, Settings
from chunkviz.project.study import ChunkTree, Study, default_min_size

_FINEST_SHARE = 2_000


@dataclass(frozen=True)
class Reach:
    grown: Settings
    floor: int
    """From the usual depth down, nodes with fewer rows than this are left whole. 0 keeps every node."""


def reach_of(study: Study, settings: Settings, everything: bool = False) -> Reach:
    """A few thousand nodes serve the usual settings. Only when both sliders can go to their ends are all needed."""
    if settings.max_leaves is not None:
        return Reach(settings.untrimmed(), 0)
    floor = len(study) // _FINEST_SHARE
    is_usual = settings.max_depth <= USUAL_DEPTH and (settings.min_size or default_min_size(len(study))) >= floor
    deepest = replace(settings, max_depth=max(MOST_DEPTH, settings.max_depth)).untrimmed()
    return Reach(deepest, floor if is_usual and not everything and floor > 2 else 0)


@cached
def reached(study: Study, reach: Reach) -> ChunkTree:
    tree = study.grown(reach.grown).tree
    status = tree.status.copy()
    status[(tree.depth >= USUAL_DEPTH) & (tree.size < reach.floor)] = Status.SMALL
    return tree.with_status(status)


def counts_within(tree: ChunkTree, places: Array) -> Array:
    """For each node, how many of these places in the tree's order it holds."""
    places = np.sort(places)
    return np.asarray(np.searchsorted(places, tree.stop) - np.searchsorted(places, tree.start))


def largest_splits(tree: ChunkTree, most: int) -> Array:
    splits = np.flatnonzero(tree.status == Status.SPLIT)
    return splits[np.argsort(-tree.size[splits], kind="stable")[:most]]


@dataclass(frozen=True, eq=False)
class PruningScores:
    """What pruning weighs at each node. With these, any wriggle and depthMin need only comparing and adding."""

    lead: Array
    """How far the west pole is ahead; 0 for a leaf."""
    front: Array
    best: Array
    """The best score among the node's rows; NaN if none has one."""


def pruning_scores(study: Study, reach: Reach, rule: str) -> PruningScores:
    tree, goals, splits = reached(study, reach), study.goals(), np.flatnonzero(reached(study, reach).left >= 0)
    lead, best = np.zeros((2, len(tree)))
    poles = goals.values[tree.splits.west[splits]], goals.values[tree.splits.east[splits]]
    lead[splits] = study.rule(Settings(rule=rule)).lead(*poles)
    best[tree.leaves] = np.fmax.reduceat(goals.scores[tree.order], tree.start[tree.leaves])
    for level in tree.levels[::-1]:
        above = level[tree.left[level] >= 0]
        best[above] = np.fmax(best[tree.left[above]], best[tree.right[above]])
    return PruningScores(lead, counts_within(tree, study.grown(reach.grown).places[goals.front]), best)
