"""Evolve: why evolution needs niches."""
