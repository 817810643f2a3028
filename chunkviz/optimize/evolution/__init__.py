"""Populations that evolve: one shared loop, and short rules for who breeds and who survives."""

from chunkviz.optimize.evolution.chunk_niches import ChunkNiches
from chunkviz.optimize.evolution.history import Generation
from chunkviz.optimize.evolution.loop import EvolutionResult, evolve
from chunkviz.optimize.evolution.one_goal import Clearing, Crowding, NoNiching, Sharing, duel
from chunkviz.optimize.evolution.population import Population
from chunkviz.optimize.evolution.several_goals import NSGA2, ChunkFronts, Gale, OneScore, RandomSampling
from chunkviz.optimize.evolution.variation import breed
from chunkviz.optimize.evolution.world import World

__all__ = [
    "NSGA2",
    "ChunkFronts",
    "ChunkNiches",
    "Clearing",
    "Crowding",
    "EvolutionResult",
    "Gale",
    "Generation",
    "NoNiching",
    "OneScore",
    "Population",
    "RandomSampling",
    "Sharing",
    "World",
    "breed",
    "duel",
    "evolve",
]  # fmt: skip
