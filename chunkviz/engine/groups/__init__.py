"""Groups: CHUNK's pieces, joined again wherever no gap parts them."""
