PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-long lint docs lab bench figures notebooks

run: $(VENV)/.has-core
	$(BIN)/evolve run $(ARGS)

test: $(VENV)/.has-dev
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

test-long: $(VENV)/.has-dev
	$(BIN)/pytest -m long $(ARGS)

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.has-docs
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning docs build/docs
	@echo "The manual is at build/docs/index.html"

lab: $(VENV)/.has-lab
	$(BIN)/evolve lab $(ARGS)

bench: $(VENV)/.has-core
	$(BIN)/python -m benchmarks $(ARGS)

notebooks: $(VENV)/.has-notebooks
	$(BIN)/python notebooks/execute.py

figures: $(VENV)/.has-notebooks
	HISTORY="$(HISTORY)" $(BIN)/python notebooks/recompute.py $(TABLES)
	$(BIN)/python notebooks/execute.py --save

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# The pins are for tests and published figures; some have no wheels on some machines.
$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into $(VENV) ..."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check \
		$(if $(filter dev docs notebooks,$*),-c constraints.txt) -e '.$(if $(filter core,$*),,[$*])'
	@$(BIN)/python -m compileall -q evolve
	@touch $@
