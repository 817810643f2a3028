"""Questions about a project's groups: what they are, where they lie, and why these."""
