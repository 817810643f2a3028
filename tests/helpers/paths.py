"""Where the project and the tests' data lie."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests" / "inputs"  # tables as people save them
ANALYSIS = INPUTS / "analysis"  # tables on which an answer can go wrong
REFERENCES = ROOT / "tests" / "reference"  # results of the algorithms' original programs
STORED = ROOT / "tests" / "stored"  # what earlier releases saved
