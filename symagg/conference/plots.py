"""The audit's plots, as SVG. They hold no text from the user."""

import io

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symagg.conference.acceptance import Acceptance
from symagg.conference.misreports import Manipulability, least_ratio

_BLUE, _ORANGE, _INK = "#2a6fb0", "#d9730d", "#1c2330"
_MOST_LABELLED_BANDS = 12


def misreport_plot(found: Manipulability) -> bytes:
    """Figure 1 of Barceló et al."""
    figure, axes = _canvas()
    for exact, label, colour, marker in ((True, "exact", _BLUE, "o"), (False, "best found", _ORANGE, "v")):
        points = [(each.distance, each.ratio) for each in found.misreports if each.exact == exact]
        if points:
            distinct, count = np.unique(np.round(points, 3), axis=0, return_counts=True)
            axes.scatter(
                distinct[:, 0],
                distinct[:, 1],
                s=22 * count**0.3,
                c=colour,
                marker=marker,
                alpha=0.45,
                linewidths=0,
                label=f"{label} (larger: more reviewers)",
                rasterized=len(distinct) > 1000,
            )
    farthest = max(found.delta, *(each.distance for each in found.misreports))
    distances = np.linspace(0, 1.03 * farthest, 300)[1:]
    bound = least_ratio(distances, found.mean_reviews, found.scale_length)
    axes.plot(distances, bound, ":", color=_INK, label="bound of Theorem 3.4")
    if found.curve:
        x, y = zip(*((point.distance, point.ratio) for point in found.curve), strict=True)
        axes.plot(x, y, color=_INK, marker=".", label="mean ratio")
        axes.fill_between(x, y, color=_INK, alpha=0.06, linewidth=0)
    axes.set(
        xlabel="distance from the scores to her recommendations", ylabel="ratio after her best misreport"
    )
    axes.set(xlim=(0, distances[-1]), ylim=(-0.04, 1.04))
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return _svg(figure)


def band_plot(acceptance: Acceptance) -> bytes:
    """Table 1 of Barceló et al."""
    figure, axes = _canvas(height=2.8)
    bands = acceptance.bands
    middles = [(band.first_rank + band.last_rank) / 2 for band in bands]
    widths = [0.9 * (band.last_rank - band.first_rank + 1) for band in bands]
    bars = axes.bar(middles, [100 * band.overlap for band in bands], widths, color=_BLUE)
    if len(bands) <= _MOST_LABELLED_BANDS:
        axes.bar_label(bars, fmt="%.0f%%", padding=2)
        axes.set_xticks(middles, [f"{band.first_rank}-{band.last_rank}" for band in bands])
    axes.set(xlabel="ranks", ylabel="overlap (%)", ylim=(0, 110))
    return _svg(figure)


def _canvas(height: float = 4.2) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(8.5, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _svg(figure: Figure) -> bytes:
    stream = io.BytesIO()
    with rc_context({"svg.hashsalt": "symagg", "svg.image_inline": True}):  # The same audit, the same page.
        figure.savefig(stream, format="svg", dpi=200, metadata={"Date": None})
    return stream.getvalue()
