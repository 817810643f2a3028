"""From the text of cells to numbers, amounts with units, and dates. The reader uses it, and so do later values."""
