"""Where the `opinion:*` rules have a score, in terms that are linear in the reviews."""

from symagg.claims import Number, Proof, Truth, claim, implies, reals
from symagg.opinion import belief, from_score

from .opinion_scores import IGNORANCE_LEFT_OUT


def iff(one: Truth, other: Truth) -> Truth:
    return implies(one, other) & implies(other, one)


@claim(
    "lemma/opinion-has-score",
    "A paper has a score, and it is on the scale, unless two referees of expertise 1 give the two ends of "
    "the scale or, for the belief, every expertise is 0.",
    scope="every n; all real scores",
    verdict="proved",
    assumes=["induction on the number of reviews"],
)
def has_score(proof: Proof, *, certain: Number = 1) -> None:
    proof.uses("opinion/n-ary-formula")
    quality, expertise = reals("quality expertise", low=0, high=1)
    b, d, i = from_score(quality, expertise)
    products = B, D, I = reals("B D I", low=0)  # noqa: E741
    longer = (B * (b + i), D * (d + i), I * i)
    invariant = [B >= I, D >= I]

    def is_neutral(products: list[Number] | tuple[Number, ...]) -> Truth:
        return (products[0] == products[2]) & (products[1] == products[2]) & (products[2] > 0)

    proof.valid(
        "B becomes 0 only by an expert's lowest score, and D only by an expert's highest.",
        iff(longer[0] == 0, (B == 0) | ((expertise == certain) & (quality == 0)))
        & iff(longer[1] == 0, (D == 0) | ((expertise == certain) & (quality == 1))),
        given=invariant,
    )
    proof.valid(
        "The combination is e for as long as every expertise is 0, and never again.",
        iff(is_neutral(longer), is_neutral(products) & (expertise == 0)),
        given=invariant,
    )
    for f, share in IGNORANCE_LEFT_OUT.items():
        support, opposition = B - share * I, D - share * I
        no_score = ((B == 0) & (D == 0)) | (f is belief and is_neutral(products))
        proof.valid(
            f"Under the {f.__name__}, support and opposition are not negative, and only there both 0.",
            (support >= 0) & (opposition >= 0) & iff(support + opposition == 0, no_score),
            given=invariant,
        )
