PYTHON ?= python3
BIN := .venv/bin
BIOME_VERSION := 2.6.12
BIOME := .venv/biome-$(BIOME_VERSION)/node_modules/.bin/biome
# Without bytecode, each process that a test starts would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: site serve test lint format fuzz same bench screenshot

site: .venv/installed
	$(BIN)/site-build

serve: .venv/installed
	$(BIN)/site-build serve

test: .venv/installed-dev .venv/browser
	$(BIN)/pytest -n auto

lint: .venv/installed-dev $(BIOME)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIOME) ci --colors=off --error-on-warnings
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m scripts.complexity

format: .venv/installed-dev $(BIOME)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIOME) check --write

fuzz: .venv/installed-dev
	$(BIN)/pytest -n auto --dist=load --hypothesis-profile=long -m hypothesis

same: .venv/installed-dev
	$(BIN)/python -m tests.same_output $(or $(REV),HEAD) $(ARGS)

bench: .venv/installed-dev .venv/browser
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ARGS)

screenshot: site .venv/installed-dev .venv/browser
	$(BIN)/python -m scripts.screenshot

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# uv takes a fifth of pip's time, but does not read pip's settings, such as a mirror.
.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable '.[dev]' \
	  || $(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

$(BIOME): | $(BIN)/python
	npm install --silent --prefer-offline --no-audit --no-fund --no-package-lock \
	  --prefix .venv/biome-$(BIOME_VERSION) @biomejs/biome@$(BIOME_VERSION)

# With no Chromium on PATH, try for Playwright's own. Without either, browser tests say so and skip.
.venv/browser: | .venv/installed-dev
	-$(BIN)/python -m scripts.browser || $(BIN)/playwright install chromium
	touch $@
