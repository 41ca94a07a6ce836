PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes \
	--no-header --no-annotate pyproject.toml --group build

.PHONY: replication test benchmark recovery rivals reference schema lock

replication: .venv/installed
	$(BIN)/mixmedoids run --papers --cores $(CORES)

test: .venv/installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

benchmark: .venv/installed-peers
	$(BIN)/python benchmarks/run.py

recovery: .venv/installed-peers
	$(BIN)/python benchmarks/recovery.py

rivals: .venv/installed-peers
	$(BIN)/python benchmarks/rivals.py

# Accept the current results as those that the tests hold the code to.
reference: replication
	rm -rf results/reference && mkdir results/reference
	cp results/run/verdicts.csv results/run/tables/*.csv results/reference
	cp results/run/figures/published_against_ours.png results/reference
	rm results/reference/*run_times.csv results/reference/overview.csv

schema: .venv/installed
	$(BIN)/python -m mixmedoids.study.spec.schema > workflow/schemas/config.schema.json

lock: .venv/installed-test
	$(LOCK) --extra test --extra baselines --output-file requirements-test.txt
	$(LOCK) --constraint requirements-test.txt --output-file requirements.txt

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation --editable .
	touch $@

.venv/installed-test: .venv/installed requirements-test.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-test.txt
	touch $@

.venv/installed-peers: .venv/installed
	$(BIN)/pip install --quiet --no-build-isolation --editable '.[baselines,benchmark]'
	touch $@
