PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-slow lint bench

run: .venv/installed
	@$(BIN)/symagg table
	@echo
	@$(BIN)/symagg check lpq:2,2 consensus --criteria 1 || test $$? -eq 1

test: lint
	$(BIN)/pytest -q -n auto -m "not slow"

test-slow: .venv/installed
	$(BIN)/pytest -q -n auto -m slow

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/pip install -q -e ".[bench]"
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -e ".[dev]"
	@touch $@
