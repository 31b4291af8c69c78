"""From a rule, an axiom and a scope to a verdict."""
