"""The chapters' experiments, figures and rivals."""
