"""Matches, maps and routes as text, for the terminal and the viewer."""
