PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/ready
SNAKEMAKE := $(BIN)/snakemake --profile workflow/profiles/local --cores $(CORES) $(ARGS)

.PHONY: study setup lint format test

study: $(READY)
	$(SNAKEMAKE)

setup: $(READY)

$(READY): envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt uv
	$(BIN)/uv pip install --quiet --python .venv --requirement envs/requirements.txt --editable .
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow

format: $(READY)
	$(BIN)/ruff check --fix --exit-zero --quiet .
	$(BIN)/ruff format .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt Snakefile workflow

test: lint
	$(BIN)/pytest
