"""A project's groups, and the user's names, merges and splits."""
