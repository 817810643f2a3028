"""Tools for the project's upkeep."""
