"""The groups in words, in HTML and in figures, for the page, the report and the command."""
