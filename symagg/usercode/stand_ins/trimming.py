"""SciPy's trimmed mean."""

from typing import Any

from scipy import stats

from symagg.usercode.runs import refuse
from symagg.usercode.stand_ins.array_functions import sorted_copy
from symagg.usercode.stand_ins.basics import round_down
from symagg.usercode.stand_ins.table import stands_for


@stands_for(stats.trim_mean)
def trimmed_mean(a: Any, proportiontocut: Any) -> Any:
    ordered = sorted_copy(a)
    cut = round_down(proportiontocut * len(ordered))
    if ordered.ndim != 1 or cut < 0 or 2 * cut >= len(ordered):
        refuse("it gives trim_mean a table, or a share that leaves nothing")
    return ordered[cut : len(ordered) - cut].mean()
