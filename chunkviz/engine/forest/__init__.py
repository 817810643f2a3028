"""The random binary forest."""
