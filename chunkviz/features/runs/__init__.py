"""Next runs: the rows to try when every trial is costly."""
