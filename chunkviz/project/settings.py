"""CHUNK's settings, named as in `Chunk`."""

from dataclasses import dataclass, replace

from chunkviz.engine.chunk import Chunk

USUAL_DEPTH, MOST_DEPTH = 10, 16


@dataclass(frozen=True)
class Settings:
    min_size: int | None = None
    max_depth: int = USUAL_DEPTH
    random_state: int = 0
    space: str = "decisions"
    refine: int = 0
    max_leaves: int | None = None
    prune: bool = False
    wriggle: float = 0.2
    wriggle_unit: str = "score"
    prune_depth: int = 2
    rule: str = "score"

    def unpruned(self) -> "Settings":
        return Settings(self.min_size, self.max_depth, self.random_state, self.space, self.refine, self.max_leaves)

    def untrimmed(self) -> "Settings":
        """The settings of the one tree that all values of minSize, depth and wriggle are cut from."""
        if self.max_leaves is not None:  # the limits decide where a fixed number of leaves goes
            return self.unpruned()
        return replace(
            self.unpruned(), min_size=2, max_depth=USUAL_DEPTH if self.max_depth <= USUAL_DEPTH else MOST_DEPTH
        )

    def estimator(self) -> Chunk:
        """The estimator that grows this tree, before pruning."""
        return Chunk(
            self.min_size, self.max_depth, self.max_leaves, self.refine, scale=False, random_state=self.random_state
        )
