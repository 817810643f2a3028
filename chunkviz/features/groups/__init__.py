"""Groups: how many there are, and what they are."""
