PYTHON ?= python3
BIN := .venv/bin

# The folder reaches the recipe through the environment, so any character in its name is safe.
override MUSIC := $(value MUSIC)
export MUSIC

.PHONY: play sense test test-wheel check check-python check-player

play: .venv/installed
	@$(BIN)/undersong play $(OPTIONS) $${MUSIC:+-- "$$MUSIC"}

sense: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[sense]"

# The tests start hundreds of processes, and each would compile the source if told to keep nothing.
test: check
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-wheel: .venv/installed-dev
	.ci/wheel $(BIN)/python

check: check-python check-player

check-python: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

ifneq ($(CI)$(shell command -v npm),)
check-player: node_modules/.package-lock.json
	npm run --silent check
else
check-player:
	@echo "Skipped the player's JavaScript checks: install Node.js and npm to run them."
endif

$(BIN)/pip:
	@$(PYTHON) -m venv .venv || { echo "Install Python 3.11 or later with its venv module (python3-venv on Debian)."; exit 1; }

.venv/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing Undersong into .venv ..."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	@touch $@ .venv/installed

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
