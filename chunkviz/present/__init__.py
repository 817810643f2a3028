"""What every feature draws with. What two features need comes down here, under the same part's name."""
