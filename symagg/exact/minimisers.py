"""The certified minimiser for exponents that field arithmetic cannot settle."""

from symagg.errors import Undecided
from symagg.exact.problem import Problem
from symagg.profile import Number


def certified_minimiser(problem: Problem) -> list[Number]:
    raise Undecided(f"the minimiser of L({problem.p},{problem.q}) could not be certified")
