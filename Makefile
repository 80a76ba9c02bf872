# Every Python target first creates .venv and installs the pinned packages that it needs, unless that is up to date.
PYTHON ?= python3
VENV ?= .venv
WORKERS ?= 2
NEWEST_GYMNASIUM := 1.4.0
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
PLAYABLE := $(VENV)/.playable
PYTEST := $(BIN)/python -m pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder

.PHONY: help install play train test test-all test-gymnasium test-wheel lint lint-page

help:
	@echo "make play            play against a bot in the browser"
	@echo "make train           train a bot on barbarossa for three minutes, in a new folder under runs/"
	@echo "make test            run the quick tests (ARGS='-k supply' picks some, WORKERS=0 keeps to one process)"
	@echo "make test-all        run the slow tests too: long games, fleets of workers, notebooks"
	@echo "make test-gymnasium  test the environments on the newest supported Gymnasium; the pinned one is the oldest"
	@echo "make test-wheel      install a wheel outside this folder, and train, rate and play with it"
	@echo "make lint            check the style, the types and the imports"
	@echo "make lint-page       check the style and the types of the page's JavaScript (needs Node)"
	@echo "make install         only set up $(VENV) (PYTHON=python3.12 picks the interpreter)"

install: $(INSTALLED)

play: $(PLAYABLE)
	$(BIN)/tk play $(ARGS)

train: $(INSTALLED)
	$(BIN)/tk train barbarossa --minutes 3 $(ARGS)

# A file's tests share fixtures, so they stay in one process. In the usual order the browser finds the kernels compiled.
test: $(INSTALLED)
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(INSTALLED)
	$(PYTEST) $(ARGS)

test-gymnasium: $(INSTALLED) $(VENV)/gymnasium-$(NEWEST_GYMNASIUM)
	PYTHONPATH=$(VENV)/gymnasium-$(NEWEST_GYMNASIUM) $(BIN)/python -m pytest tests/test_envs.py $(ARGS)

test-wheel: $(INSTALLED)
	$(BIN)/python -m tools.check_install $(ARGS)

$(VENV)/gymnasium-%: | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --no-deps --target $@ gymnasium==$*

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-page: node_modules/.package-lock.json
	npm run --silent lint
	npm run --silent types

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("tkenv needs Python 3.11 or later: set PYTHON=")'
	$(PYTHON) -m venv $(VENV)

$(PLAYABLE): requirements-play.txt requirements.txt pyproject.toml | $(BIN)/pip
	@echo "Installing what playing needs into $(VENV): about 120 MB of downloads."
	$(BIN)/python -m pip install --requirement requirements-play.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

$(INSTALLED): $(PLAYABLE)
	@echo "Installing PyTorch, Ray and the development tools into $(VENV). The README says how to leave out CUDA's 3 GB."
	$(BIN)/python -m pip install --requirement requirements.txt
	@touch $@
