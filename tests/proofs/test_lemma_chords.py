def test_tangents_and_chords_cannot_change_places(rejects):
    rejects("lemma/chords", side=-1)
