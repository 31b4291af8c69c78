"""Which encodings each rule has."""

from symagg.encoding.base import Encoder
from symagg.encoding.linear import linear_encoders
from symagg.encoding.lpq import lpq_encoders
from symagg.encoding.opinions import opinion_encoders
from symagg.encoding.python_rules import PythonEncoder
from symagg.rules import Linear, Lpq, LpqFamily, PythonRule, Rule


def encoders_of(rule: Rule, deadline: float) -> list[Encoder]:
    """Cheapest first. For a rule in Python the last is the function itself."""
    if isinstance(rule, PythonRule):
        return [*opinion_encoders(rule), PythonEncoder(rule, deadline)]
    return linear_encoders(rule) if isinstance(rule, Linear) else lpq_encoders(rule)


def is_separable(rule: Rule) -> bool:
    """For p = q the loss is a sum over reviews, so it does not matter who wrote which."""
    return rule.p == rule.q if isinstance(rule, Lpq) else isinstance(rule, LpqFamily) and rule.equal_exponents
