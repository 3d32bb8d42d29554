# Every target does its own set-up. All that it makes is in ignored folders of this checkout.
PYTHON ?= python3
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/.tools/redis/bin

.PHONY: demo test lint docs chaos bench redis

demo: .venv/.base redis
	@exec $(BIN)/python -m example_project.demo $(if $(ONCE),--once)

test: .venv/.dev redis
	$(BIN)/pytest -rs $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --skip-checks --settings tests.settings

docs: .venv/.dev
	$(BIN)/mkdocs build --strict --quiet

chaos: .venv/.dev redis
	CHAOS_FAULTS=$(or $(FAULTS),1000) $(BIN)/pytest -s tests/chaos

bench: .venv/.dev redis .bench/.peers
	$(BIN)/python -m benchmarks.speed --peers .bench/bin/python $(ARGS)

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[example,local]'
	@touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,frameworks]'
	@touch $@ .venv/.base

.bench/.peers: benchmarks/speed/peers.txt
	$(PYTHON) -m venv .bench
	.bench/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

redis:
	@command -v valkey-server >/dev/null || command -v redis-server >/dev/null || { \
	  echo "There is no valkey-server or redis-server on PATH. Installing one."; \
	  if command -v micromamba >/dev/null; then \
	    micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/redis" --channel conda-forge valkey-server; \
	  elif command -v apt-get >/dev/null; then \
	    sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
	    $$sudo apt-get update -qq && $$sudo apt-get install -y -qq redis-server; \
	  elif command -v brew >/dev/null; then brew install valkey; \
	  else echo "Install Redis 7.0 or later, or Valkey, and run this again."; exit 1; fi; }
