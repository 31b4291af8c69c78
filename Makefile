PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install -q --disable-pip-version-check --no-compile

# Compiling takes most of an install. `run` compiles only what it imports, and `test` the rest, on all cores.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow lint bench

run: .venv/runnable
	@$(BIN)/symagg table
	@echo
	@$(BIN)/symagg check lpq:2,2 consensus --criteria 1 || test $$? -eq 1

# Tests start many processes: one thread each, and bytecode made once, keep that cheap.
PYTEST := $(BIN)/python -m compileall -q symagg proofs && OMP_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal

test: lint
	$(PYTEST) -m "not slow"

test-slow: .venv/installed
	$(PYTEST) -m slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(INSTALL) -e ".[bench]"
	$(BIN)/python -m benchmarks

.venv/runnable: pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	@touch $@

.venv/installed: .venv/runnable
	$(INSTALL) -e ".[dev]"
	$(BIN)/python -m compileall -qq -j0 -x '/tests?/' .venv/lib || true
	@touch $@
