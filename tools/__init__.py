"""The command line, and all that is built on the engine: studies, probes, plots, environments."""
