"""Finding what is wrong with a map before any match is played on it."""
