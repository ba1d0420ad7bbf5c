PYTHON ?= python3

.PHONY: test lint bench soak words picture

test:
	$(PYTHON) -m pytest -q -n 4

lint:
	$(PYTHON) -m ruff check .
	$(PYTHON) -m ruff format --check .
	$(PYTHON) -m mypy
	$(PYTHON) -c "from importlinter.cli import lint_imports_command as lint; lint()"

bench:
	$(PYTHON) -m benchmarks

soak:
	$(PYTHON) -m tests.faults 10000

words:
	$(PYTHON) -m tests.kit.catalogues

picture:
	$(PYTHON) -m tests.kit.picture docs/table.svg
