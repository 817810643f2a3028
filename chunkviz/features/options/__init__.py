"""Options: a few good rows to choose between."""
