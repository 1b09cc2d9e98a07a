# Each target makes its own environment in .venv, at the versions in requirements.lock.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock

.PHONY: bench test lint speed clocks tuning lock bytecode

bench: bytecode
	@$(BIN)/playout bench

test: bytecode $(VENV)/has-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p build/typing/playout
	@for part in bench kernels reports strategies; do ln -sfn ../../../$$part build/typing/playout/$$part; done
	MYPYPATH=build/typing $(BIN)/mypy -p playout

# Takes ONLY="mcts solver", ROUNDS=5 and AGAINST=<revision>: see docs/speed.md.
speed: $(VENV)/has-dev $(VENV)/has-peers
	@$(BIN)/python tests/speed $(ONLY) $(ROUNDS:%=--rounds %) $(AGAINST:%=--against '%')

clocks: bytecode
	@$(BIN)/python tests/speed/clocks.py

tuning: bytecode
	@$(BIN)/python tests/speed/tuning.py

# Where Python may not cache it, every worker would compile the source again.
bytecode: $(VENV)/has-playout
	@$(BIN)/python -m compileall -q bench kernels reports strategies

# Needs uv. Run it after changing a dependency in pyproject.toml.
lock:
	echo pip | uv pip compile - pyproject.toml --all-extras --group dev --group peers --universal \
		--python-version 3.11 --no-header --no-annotate --quiet --output-file requirements.lock

$(VENV)/has-playout: pyproject.toml requirements.lock
	@echo "Installing Playout into $(VENV) ..." >&2
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) --upgrade pip
	@$(INSTALL) --editable .
	@touch $@

# Kaggle's package asks for gigabytes that its ConnectX does not use.
$(VENV)/has-dev: $(VENV)/has-playout
	$(INSTALL) --group dev
	$(INSTALL) --no-deps kaggle-environments==1.33.2
	@touch $@

$(VENV)/has-peers: $(VENV)/has-playout
	$(INSTALL) --group peers
	@touch $@
