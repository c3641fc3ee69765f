PYTHON ?= python3
CORES ?= all
PROFILE ?= workflow/profiles/local
BIN := .venv/bin
# Named after this folder, because a copied .venv would still import the original's code.
READY := .venv/ready-$(firstword $(shell pwd -P | cksum))
# ARGS goes to Snakemake, as in `make ARGS=--dry-run`.
CACHE := XDG_CACHE_HOME="$(CURDIR)/.snakemake/cache"
STUDY = $(CACHE) $(BIN)/earmark study . $(1) --profile $(PROFILE) --cores $(CORES) $(ARGS)
# With folders of real recordings, `make accept` takes in their tables too.
# Snakemake reads each name as YAML, and would strip its quotes but for the spaces around them.
FOLDERS = $(if $(ESC10)$(LABELLED)$(PEOPLE)$(KINDS),--config) $(if $(ESC10),esc10=" \"$$ESC10\" ") $(if $(LABELLED),labelled=" \"$$LABELLED\" ") \
	$(if $(PEOPLE),people=" \"$$PEOPLE\" ") $(if $(KINDS),kinds=" \"$$KINDS\" ")

.PHONY: all paper verify accept sweep real labelled people kinds bench setup lint format docs browser npm test cluster clean

all paper verify accept: $(READY)
	$(call STUDY,$@ $(FOLDERS))

sweep: $(READY)
	$(if $(SWEEP),,$(error name a sweep file, as in `make sweep SWEEP=config/sweeps/kalman.yaml`))
	$(call STUDY,$@ --config sweep="$$SWEEP")

real: $(READY)
	$(if $(ESC10),,$(error name the folder of the ESC-10 recordings, as in `make real ESC10=path`))
	$(call STUDY,$@ $(FOLDERS))

labelled: $(READY)
	$(if $(LABELLED),,$(error name a folder of labelled recordings, as in `make labelled LABELLED=folder`))
	$(call STUDY,$@ $(FOLDERS))

people: $(READY)
	$(if $(PEOPLE),,$(error name the folder of another study's experiments, as in `make people PEOPLE=folder`))
	$(call STUDY,$@ $(FOLDERS))

kinds: $(READY)
	$(if $(KINDS),,$(error name a folder of recordings whose sounds are all labelled, as in `make kinds KINDS=folder`))
	$(call STUDY,$@ $(FOLDERS))

bench: $(READY)
	$(BIN)/python -m compileall -q src
	$(BIN)/python benchmarks/run.py $(ARGS)

setup: $(READY)

# Where Python may not write bytecode, each job would compile Earmark anew.
$(READY): envs/requirements.txt pyproject.toml
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint envs/requirements.txt uv
	$(BIN)/uv pip install --quiet --python .venv --requirement envs/requirements.txt --editable .
	$(BIN)/python -m compileall -q src
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow
	$(CACHE) $(BIN)/snakemake --lint

format: $(READY)
	$(BIN)/python workflow/lib/schema.py > workflow/schemas/config.schema.yaml
	$(BIN)/ruff check --fix --exit-zero --quiet .
	$(BIN)/ruff format .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt Snakefile workflow

# Every page is read afresh, so that a broken link or a page that the README does not list always fails.
docs: $(READY)
	$(BIN)/python -m sphinx --fail-on-warning --fresh-env --write-all --quiet --conf-dir docs . site

# The tests drive Chromium and Firefox, and record what they play through PulseAudio. Where those cannot be
# installed, they use Playwright's Chromium and skip the rest.
browser: $(READY)
	@if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; \
	then { command -v chromium && command -v firefox-esr && command -v pulseaudio; } >/dev/null || \
	{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
	apt-get install -y -qq --no-install-recommends chromium firefox-esr pulseaudio; }; \
	else command -v chromium >/dev/null || $(BIN)/playwright install chromium; fi

# One test fetches jsPsych with npm, and is skipped without it.
npm:
	@command -v npm >/dev/null || \
	if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; \
	then apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq npm; \
	else echo "Install npm to run the test in jsPsych."; fi

test: lint docs browser npm
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

# As root on Debian: the study and a survey on a real Slurm with two nodes. See docs/clusters.md.
cluster: $(READY)
	$(BIN)/python tests/cluster/check.py $(if $(LOCAL),--local "$$LOCAL") $(ARGS)

clean:
	find results -mindepth 1 -maxdepth 1 ! -name README.md -exec rm -rf {} +
	rm -rf .snakemake
