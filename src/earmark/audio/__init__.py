"""Sound in: files, arrays and blocks."""
