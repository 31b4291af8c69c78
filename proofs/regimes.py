"""The exponents at which a theorem about all p and q is checked."""

SEVEN_REGIMES = ("lpq:1,1", "lpq:2,2", "lpq:3,3", "lpq:2,1", "lpq:1,2", "lpq:3,1.5", "lpq:1.5,3")
IN_SEVEN_REGIMES = "(p,q) = " + ", ".join(f"({rule.removeprefix('lpq:')})" for rule in SEVEN_REGIMES)
