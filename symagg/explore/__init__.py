"""Which rules pass some axioms, whether any can, and by how much a rule fails."""
