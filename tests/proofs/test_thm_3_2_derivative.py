def test_another_exponent_is_rejected(rejects):
    rejects("thm-3.2/derivative", lowered_by=1)


def test_above_two_the_printed_formula_is_not_refuted(rejects):
    rejects("thm-3.2/derivative-at-ties", exponents=[3])
