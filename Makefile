VENV ?= .venv
PYTHON = $(VENV)/bin/python

.PHONY: play quick test lowest lint lint-page bench train soak words manuals picture

play: $(VENV)/.has-game
	@$(VENV)/bin/uno-tui $(ARGS)

quick: $(VENV)/.has-dev
	$(PYTHON) -m pytest -q -n auto --maxprocesses 4 --dist worksteal -m "not integration" $(ARGS)

# A file stays with one worker, so that its browser and its scenes are made once.
# There are more workers than cores, since many tests wait for other processes.
# The files go in the order of tests/order.py. That of xdist would leave the slowest to the end.
test: $(VENV)/.has-dev
	$(PYTHON) -m pytest -q -rs -n 6 --dist loadfile --no-loadscope-reorder $(ARGS)

lowest:
	uv venv --quiet --clear $(VENV)/lowest
	uv pip install --quiet --python $(VENV)/lowest --resolution lowest-direct --editable .
	uv pip install --quiet --python $(VENV)/lowest --editable '.[dev]'
	$(VENV)/lowest/bin/python -m pytest -q -rs $(or $(ARGS),-n 4 --dist loadfile --no-loadscope-reorder)

lint: $(VENV)/.has-dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

lint-page:
	npx --yes @biomejs/biome@2.6.11 check --error-on-warnings $(ARGS)

bench: $(VENV)/.has-dev
	$(PYTHON) -m benchmarks $(ARGS)

train: $(VENV)/.has-train
	$(PYTHON) -m training $(ARGS)

soak: $(VENV)/.has-dev
	$(PYTHON) -m tests.faults 10000
	$(PYTHON) -m tests.faults 10000 --takeovers
	$(PYTHON) -m tests.faults 2000 --clubs
	$(PYTHON) -m tests.faults 2000 --hall
	$(PYTHON) -m tests.faults 2000 --tournaments

words: $(VENV)/.has-dev
	$(PYTHON) -m tools.catalogues

manuals: $(VENV)/.has-dev
	$(PYTHON) -m tools.manuals

picture: $(VENV)/.has-dev
	$(PYTHON) -m tools.picture docs

$(VENV)/.has-%: pyproject.toml | $(VENV)/bin/pip
	@echo "Installing into $(VENV) ..." >&2
	@$(PYTHON) -m pip install --quiet --editable '.$(if $(filter game,$*),,[$*])' >&2
	@touch $@

$(VENV)/bin/pip:
	@for python in python3 python3.15 python3.14 python3.13 python3.12 python3.11 python ""; do \
	    [ -n "$$python" ] && $$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break; \
	done; \
	if [ -z "$$python" ]; then \
	    echo "uno-tui needs Python 3.11 or later: sudo apt install python3 python3-venv, or brew install python" >&2; \
	    exit 1; \
	fi; \
	if ! $$python -c 'import venv, ensurepip' 2>/dev/null; then \
	    echo "$$python lacks its venv module: sudo apt install $$python-venv" >&2; \
	    exit 1; \
	fi; \
	$$python -m venv $(VENV)
