"""Arrays in, arrays out. To learn CHUNK, read fastmap.py, then grow.py, then pruning.py."""
