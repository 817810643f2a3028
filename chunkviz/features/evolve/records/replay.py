"""A run of `evolve` made ready to watch, and the same run over other seeds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from chunkviz.common import Array, Progress, no_progress, part_of
from chunkviz.engine.goals import complete, goal_range
from chunkviz.engine.tree import PoleSplits, Status, Tree
from chunkviz.features.evolve.records.arenas import KNEE, Arena, MethodChoice, Side
from chunkviz.optimize.evolution import EvolutionResult, Generation, evolve
from chunkviz.optimize.landscapes import Landscape
from chunkviz.optimize.models import Model
from chunkviz.present.records.chance import clear_lead
from chunkviz.present.records.cuts import plane_cuts
from chunkviz.project.cache import cached
from chunkviz.tables.table import Table

SEEDS = 10
DIED, LIVES, ARCHIVED = range(3)
_MOST_FRAMES, _FIRST_FRAMES = 101, 10
_NEGLIGIBLE = 0.01


@dataclass(frozen=True, eq=False)
class Frame:
    """One generation. The arrays down to `notes` have an entry for everyone who took part."""

    number: int
    evaluations: int
    distances: int
    result: float
    ids: Array
    places: Array
    fates: Array
    evaluated: Array
    regions: Array
    """The peak nearest to the middle of one's niche, or how far along the front that middle lies, from 0 to 1."""
    notes: dict[str, Array]
    cuts: Array
    """The two ends of each of CHUNK's cuts, where the chart's plane can show them."""
    crowds: Array
    """For each peak, how many of the living are nearest to it, negated unless it is held."""


@dataclass(frozen=True, eq=False)
class Replay:
    side: Side
    way: MethodChoice
    frames: list[Frame]


def _run(arena: Arena, side: Side, budget: int, seed: int, history: int, progress: Progress) -> EvolutionResult:
    problem, rule = arena.problem, arena.methods[side.method].rule(side)
    return evolve(
        problem.cost, problem.bounds, budget, rule, seed, population=side.population, history=history, progress=progress
    )


def _with_its_opening(history: list[Generation], arena: Arena, side: Side, seed: int) -> list[Generation]:
    """A long run keeps only some generations, but the first show how a method works. A short run gives those again."""
    later = [generation for generation in history if generation.number >= _FIRST_FRAMES]
    if not later or len(history) - len(later) == _FIRST_FRAMES:
        return history
    opening = _run(arena, side, later[0].evaluations, seed, later[0].number + _MOST_FRAMES, no_progress).history
    return opening[:_FIRST_FRAMES] + later


@cached
def replay(arena: Arena, side: Side, budget: int, seed: int, progress: Progress = no_progress) -> Replay:
    history, frames = _run(arena, side, budget, seed, _MOST_FRAMES, part_of(progress, 0, 2)).history, []
    history = _with_its_opening(history, arena, side, seed)
    for generation in history:
        frames.append(_frame(arena, generation, side.method))
        part_of(progress, 1, 2)(len(frames) / len(history))
    return Replay(side, arena.methods[side.method], frames)


def _frame(arena: Arena, generation: Generation, method: str) -> Frame:
    evaluated, lives, notes = complete(generation.goals), generation.alive, generation.notes
    kept = evaluated & (lives | generation.archived)
    shown = np.ones(len(lives), bool)
    if method == "gale" and generation.tree is not None:
        # GALE moves its survivors, which makes them new individuals. It is the ones it judged that have a story.
        shown, lives = ~lives, ~np.isnan(notes.get("niche", np.full(len(lives), np.nan)))
    fates = np.where(lives, LIVES, np.where(generation.archived, ARCHIVED, DIED))
    places, crowds = arena.places(generation.solutions), np.empty(0, int)
    if isinstance(ground := arena.problem, Landscape):
        counts = np.bincount(ground.nearest_peak(generation.solutions[kept]), minlength=len(ground.peaks))
        crowds = np.where(ground.held(generation.solutions[kept]), counts, -counts)
        notes = notes | {"height": ground.height(generation.solutions)}
    return Frame(
        generation.number,
        generation.evaluations,
        generation.distances,
        arena.result(generation.solutions[kept], generation.goals[kept]),
        generation.ids[shown],
        places[shown].astype(np.float32),
        fates[shown].astype(np.uint8),
        evaluated[shown],
        _regions(arena, generation, places)[shown].astype(np.float32),
        {name: values[shown].astype(np.float32) for name, values in notes.items()},
        _cuts(arena, generation, method),
        crowds,
    )


def _regions(arena: Arena, generation: Generation, places: Array) -> Array:
    """Niches are numbered anew in every generation. Where they lie stays, and so can give them a lasting colour."""
    middles = (generation.solutions if arena.has_peaks else places).copy()
    niches = generation.notes.get("niche", np.empty(0))
    for niche in np.unique(niches[~np.isnan(niches)]):
        middles[niches == niche] = middles[niches == niche].mean(axis=0)
    if isinstance(arena.problem, Landscape):
        return arena.problem.nearest_peak(middles)
    across = arena.goal_places(arena.front)[:, 0]
    low, span = (across.min(), np.ptp(across)) if np.ptp(across) else (0, 1)
    return np.asarray(np.clip((middles[:, 0] - low) / span, 0, 1))


def _cuts(arena: Arena, generation: Generation, method: str) -> Array:
    tree, problem = generation.tree, arena.problem
    if tree is None or method != "chunk" or (isinstance(problem, Model) and len(problem.goals) > 2):
        return np.empty((0, 2, 2))
    if isinstance(problem, Model):  # its tree is over the last layer's goals, each scaled so that 1 is best
        best, worst = goal_range(generation.goals[~np.isnan(generation.notes["niche"])])
        starts, ends = (worst - _on_unit_square(tree) * (worst - best)).transpose(1, 0, 2)
        with np.errstate(all="ignore"):  # a cut bends where the chart's scale does
            to_knee = np.nan_to_num((problem.sign * KNEE - starts[:, 1]) / (ends - starts)[:, 1]).clip(0, 1)
        bends = starts + to_knee[:, None] * (ends - starts)
        return arena.goal_places(np.hstack([starts, bends, bends, ends]).reshape(-1, 2)).reshape(-1, 2, 2)
    if len(problem.decisions) == 2:
        return problem.low + (problem.high - problem.low) * _on_unit_square(tree)
    splits = np.flatnonzero(tree.status == Status.SPLIT)
    origin, direction = tree.splits.lines[tree.splits.line[splits], :, 0].T
    across = problem.low + (problem.high - problem.low) * (origin + direction * tree.splits.threshold[splits])
    return np.array([[[x, 0], [x, 1]] for x in across]).reshape(-1, 2, 2)


def _on_unit_square(tree: Tree[PoleSplits]) -> Array:
    def side(node: int, places: Array) -> Array:
        origin, direction = tree.splits.lines[tree.splits.line[node]]
        return np.asarray((places - origin) @ direction - tree.splits.threshold[node])

    return np.array([ends for ends in plane_cuts(tree, np.eye(2), side).values() if len(ends) == 2]).reshape(-1, 2, 2)


@dataclass(frozen=True, eq=False)
class Ending:
    solutions: Array
    result: float
    distances: int


@cached
def ending(arena: Arena, side: Side, budget: int, seed: int, progress: Progress = no_progress) -> Ending:
    run = _run(arena, side, budget, seed, 2, progress)
    return Ending(run.solutions, arena.result(run.solutions, run.goals), run.distances)


def last_population(arena: Arena, side: Side, budget: int, seed: int, progress: Progress = no_progress) -> Table:
    """With whatever the method has archived."""
    solutions, problem = ending(arena, side, budget, seed, progress).solutions, arena.problem
    frame = pd.DataFrame(solutions, columns=list(problem.decisions))
    roles = dict.fromkeys(problem.decisions, "decision")
    if isinstance(problem, Landscape):
        frame["height"], roles["height"] = problem.height(solutions), "maximize"
    else:
        frame[list(problem.goals)] = problem.sign * problem.cost(solutions)
        roles |= dict.fromkeys(problem.goals, problem.direction)
    name = f"{arena.methods[side.method].title} on {arena.title.rpartition(': ')[2]}"
    return Table(frame, roles, dict.fromkeys(frame, "number"), name)


@dataclass(frozen=True, eq=False)
class Trials:
    """How some sides end: a row a side, and a column for each seed from 0."""

    titles: list[str]
    results: Array
    distances: Array
    perfect: int

    def verdict(self, one: int = 0, other: int = 1) -> int:
        """1 if `other` is ahead by more than chance would give and by enough to matter, -1 if behind, otherwise 0."""
        return clear_lead(self.results[other] - self.results[one], _NEGLIGIBLE * self.perfect)


def trials(arena: Arena, sides: list[Side], budget: int, progress: Progress = no_progress) -> Trials:
    runs = [(side, seed) for side in sides for seed in range(SEEDS)]
    ends = [ending(arena, side, budget, seed, part_of(progress, at, len(runs))) for at, (side, seed) in enumerate(runs)]
    results, distances = np.array([(end.result, end.distances) for end in ends]).T.reshape(2, len(sides), SEEDS)
    return Trials([arena.methods[side.method].title for side in sides], results, distances, arena.perfect)
