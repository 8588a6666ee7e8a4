"""Random play on generated ground, with the rules checked after every pass of the schedule."""
