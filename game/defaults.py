"""What is played when nothing else is named."""

DEFAULT_RULESET, DEFAULT_SCENARIO = "skirmish", "foundry"
