from fractions import Fraction


def test_half_the_bound_is_rejected(rejects):
    rejects("thm-3.4", numerator=Fraction(1, 2))
