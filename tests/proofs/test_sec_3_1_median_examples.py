def test_another_score_is_rejected(rejects):
    rejects("sec-3.1/median-examples", scores=(8, 4))
