"""The compiled loops. Nothing here is needed to understand the algorithms."""
