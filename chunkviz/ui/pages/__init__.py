"""One module a page, with its parts beside it."""
