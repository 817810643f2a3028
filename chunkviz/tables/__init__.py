"""The table, its fitted encoder, exports and samples."""
