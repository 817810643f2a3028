"""Finding good rows: models, search and evolution."""
