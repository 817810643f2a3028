"""A table with all that the user chose; its file; its cache."""
