"""What every command shares: its options, its messages and its output files."""
