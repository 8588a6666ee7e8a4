# Each target sets up what it needs in .venv. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
BIN := .venv/bin
PARTS := game maps policies systems tools

.PHONY: match play test check bench soak clean

match: .venv/installed
	$(BIN)/highground match $(ARGS)

play: .venv/installed-web
	$(BIN)/highground play $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

check: .venv/installed-dev build/types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	MYPYPATH=build/types $(BIN)/mypy --strict -p highground
	PYTHONPATH=build/types $(BIN)/lint-imports --no-cache

bench: .venv/installed-dev .peers/installed
	$(BIN)/highground bench $(or $(ARGS),all) --peers .peers/bin/python

soak: .venv/installed
	$(BIN)/python -m highground.tools.soak $(ARGS)

clean:
	rm -rf .venv .peers build *.egg-info

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/installed-web: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[web]'
	@touch $@ .venv/installed

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed .venv/installed-web

.peers/installed:
	$(PYTHON) -m venv .peers
	.peers/bin/pip install --quiet 'jaxmarl==0.2.*' 'magent2==0.3.*' pettingzoo pygame
	@touch $@

# mypy and editors do not read the package table in pyproject.toml, so they get links.
build/types:
	mkdir -p $@/highground
	for part in $(PARTS); do ln -s ../../../$$part $@/highground/$$part; done
