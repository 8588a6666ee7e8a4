"""The browser viewer: a replay in one file, and the workshop that plays live matches."""
