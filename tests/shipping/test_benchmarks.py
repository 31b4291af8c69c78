"""`make bench` takes hours, so this only shows that each of its parts can be started."""

import inspect
import pkgutil
from importlib import import_module

import pytest

import benchmarks

NAMES = {each.name for each in pkgutil.iter_modules(benchmarks.__path__)} - {"__main__", "measure"}


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_benchmark_has_a_main_that_needs_no_argument(name):
    parameters = inspect.signature(import_module(f"benchmarks.{name}").main).parameters
    assert all(each.default is not each.empty for each in parameters.values())
