PYTHON ?= python3
BIN := .venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test test-extras lint api

demo: .venv/runs
	$(BIN)/profiler run -i examples/pan -o build/demo/pan
	$(BIN)/profiler evaluate -i build/demo/pan --truth examples/pan
	$(BIN)/profiler run -i examples/tweets.csv -o build/demo/tweets --task bot-gender --format csv
	@cat build/demo/tweets/bot-gender.csv

test: .venv/tests
	$(PYTEST) -m 'not extra'

test-extras: .venv/installed
	$(PYTEST) -m extra

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

api: .venv/runs
	$(BIN)/python tests/api_reference.py > docs/api.md

.venv/runs: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/tests: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@

.venv/installed: .venv/runs
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
