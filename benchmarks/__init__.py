"""Speed, memory and quality, as ratios measured side by side. Run `python -m benchmarks --help`."""
