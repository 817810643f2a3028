"""Bytes, to a grid of cells, to a tidy frame with column roles."""
