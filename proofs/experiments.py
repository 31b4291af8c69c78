"""Barceló et al., Sections 3.3 and 5.3: results on the reviews of IJCAI 2017."""

from symagg.claims import not_checkable

not_checkable(
    "sec-3.3/experiment",
    "On the IJCAI 2017 reviews, manipulability falls with distance as in Figure 1, and L(3,1.5) does best.",
    reason="The reviews are private. The printed epsilon(u) is the ratio of the distances; "
    "Definition 3.1 and the figure need 1 minus that.",
)

not_checkable(
    "sec-5.3/overlap",
    "The linear method's top papers overlap with those accepted at IJCAI 2017 by 79.66%, "
    "and with the naive ranking as in Table 1.",
    reason="The reviews are private.",
)
