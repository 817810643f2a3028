PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check bench

run: .venv/.app
	$(BIN)/chunkviz

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal

check: .venv/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.app: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e .
	touch $@

.venv/.dev .venv/.bench: .venv/.%: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -e ".[$*]"
	touch $@
