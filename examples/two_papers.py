"""On the marks 0, 1 and 2, with two reviewers and up to two papers: a rule that keeps Consensus, Consistency
and Strategy-proofness, which no rule that scores each paper on its own does. See docs/finite-scales.md.

The table came from a numeric search, and was then moved to twentieths by a SAT solver.
"""

MARKS = [0, 1, 2]

# A paper's score. The row is its own two recommendations, and the column the other paper's, in that order.
TWENTIETHS = [
    [0, 0, 0, 0, 0, 0, 0, 0, 0],  # 00
    [11, 7, 4, 11, 14, 8, 13, 15, 12],  # 01
    [11, 9, 7, 14, 14, 11, 16, 16, 12],  # 02
    [11, 11, 13, 8, 14, 16, 6, 8, 11],  # 10
    [20, 20, 20, 20, 20, 20, 20, 20, 20],  # 11
    [26, 28, 25, 23, 25, 25, 23, 28, 28],  # 12
    [11, 14, 16, 10, 14, 16, 8, 11, 11],  # 20
    [28, 22, 24, 28, 25, 28, 25, 26, 25],  # 21
    [40, 40, 40, 40, 40, 40, 40, 40, 40],  # 22
]


def place(scores):
    first, second = scores
    return 3 * MARKS.index(first) + MARKS.index(second)


def rule(profile):
    if len(profile.papers) == 1:
        return {paper: min(profile.recommendations(paper)) for paper in profile.papers}
    a, b = profile.papers
    row, column = place(profile.recommendations(a)), place(profile.recommendations(b))
    return {a: TWENTIETHS[row][column] / 20, b: TWENTIETHS[column][row] / 20}
