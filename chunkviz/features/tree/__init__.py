"""Explore and Prune: CHUNK's tree, and what pruning does to it."""
