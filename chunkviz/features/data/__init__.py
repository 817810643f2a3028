"""Data: what is in a table, and what each column is for."""
