# Each target sets up what it needs in .venv, from nothing but Python 3.11 or later.
# To choose the interpreter: make test PYTHON=python3.13

BIN := .venv/bin
PYTHON ?= $(firstword $(wildcard $(BIN)/python) python3)
PIP := $(BIN)/python -m pip install --quiet
VERSION := -c 'import sys; print("%d.%d" % sys.version_info[:2])'
# Stamps of what is installed. They name the version, so that another Python starts afresh.
STAMP := .venv/.python$(shell $(PYTHON) $(VERSION))

.PHONY: demo install test lint docs bench
.PRECIOUS: $(STAMP)-group-%

demo: install
	@mkdir -p build/demo
	@$(BIN)/python -c 'import networkx as nx; nx.write_edgelist(nx.karate_club_graph(), "build/demo/karate.txt", data=False)'
	$(BIN)/multiscale detect build/demo/karate.txt --members --report build/demo/karate.html
	@echo
	@echo "Now try a network of your own: $(BIN)/multiscale detect FILE"

install: $(STAMP)

test: $(STAMP)-group-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(STAMP)-group-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(STAMP)-group-docs
	$(BIN)/mkdocs build --strict

bench: $(STAMP)-group-bench .venv-hidef/.ready
	HIDEF_PYTHON=.venv-hidef/bin/python $(BIN)/python -m benchmarks $(ARGS)

# HiDeF needs older libraries than ours.
.venv-hidef/.ready:
	$(PYTHON) -m venv --clear .venv-hidef
	.venv-hidef/bin/python -m pip install --quiet hidef==1.1.5 "scipy==1.14.*" "setuptools<81"
	@touch $@

$(STAMP): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one, as in: make demo PYTHON=python3.13")'
	@test "$$($(BIN)/python $(VERSION) 2>/dev/null)" = "$$($(PYTHON) $(VERSION))" || $(PYTHON) -m venv --clear .venv
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || $(BIN)/python -m ensurepip
	@echo "Installing into .venv. This takes a minute or two, the first time only."
	$(PIP) --editable .
	@touch $@

# Dependency groups need a later pip than Python 3.11 brings.
$(STAMP)-group-%: $(STAMP)
	$(PIP) "pip>=25.1"
	$(PIP) --editable ".[anndata,dask]" --group $*
	@touch $@
