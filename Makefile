PYTHON ?= python3
BIN := .venv/bin
GAME ?= exploding_kittens

# An editable install compiles nothing, and under PYTHONDONTWRITEBYTECODE no run would either.
# The parser's table is built here too, to spare the first run.
WARM = $(BIN)/python -m compileall -q *.py dsl interpreter && \
	$(BIN)/python -c 'from croupier.dsl.parser.lalr import grammar; grammar()'

.PHONY: play serve test soak lint bench

play: .venv/installed
	$(BIN)/croupier play $(GAME) --players 3

serve: .venv/installed
	$(BIN)/python -m pip install -q -e ".[web]"
	$(BIN)/croupier serve $(GAME)

test: .venv/installed-dev
	$(BIN)/pytest -q -rfEs -n auto --dist worksteal

soak: .venv/installed-dev
	$(BIN)/pytest -q -rfEs -n auto --dist worksteal -m soak

# The checkout is the package, so mypy and import-linter need a folder in which it goes by the package's name.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	npx --yes "@biomejs/biome@~2.6" lint --error-on-warnings --config-path .ci/biome.json interpreter
	links=$$(mktemp -d) && ln -s "$(CURDIR)" $$links/croupier && \
	MYPYPATH=$$links $(BIN)/mypy --strict -p croupier && \
	PYTHONPATH=$$links $(BIN)/lint-imports --no-cache; status=$$?; rm -r $$links; exit $$status

bench: .venv/installed
	$(BIN)/python -m pip install -q -e ".[bench,web]"
	$(BIN)/python tests/benchmarks/speed.py
	$(BIN)/python tests/benchmarks/batches.py
	$(BIN)/python tests/benchmarks/checking.py
	$(BIN)/python tests/benchmarks/sampling.py
	$(BIN)/python tests/benchmarks/odds.py
	$(BIN)/python tests/benchmarks/serving.py
	$(BIN)/python tests/benchmarks/strength.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	$(WARM)
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	$(WARM)
	touch $@ .venv/installed
