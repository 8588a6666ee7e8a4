"""Looking inside saved matches: why a decision went as it did, and where two runs part."""
