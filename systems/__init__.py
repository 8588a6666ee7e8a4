"""The rules: one package for each ruleset, and beside them what any ruleset can use."""
