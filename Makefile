# Each target installs what it needs into .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# nbdev reads and writes notebooks in the locale's encoding unless told otherwise.
export PYTHONUTF8 := 1
# One notebook at a time, since each uses every core. A missing glyph in a plot is an error.
NBDEV_TEST := PYTHONWARNINGS=error:Glyph $(BIN)/nbdev_test --n_workers 0 --timing

# Notebooks that make runs keep the playground's models apart from a reader's own.
SCRATCH := rm -rf build/playground && MINIBOOK_PLAYGROUND="$(CURDIR)/build/playground"

.PHONY: run test lab book handouts translations check lint test-data test-install test-browser \
	notebooks bench

run: .venv/with-package
	$(BIN)/minibook demo --out runs/demo --overwrite

test: .venv/with-test
	$(SCRATCH) $(NBDEV_TEST)
	$(BIN)/pytest

lab: .venv/with-lab
	$(BIN)/jupyter lab nbs/index.ipynb

book: .venv/with-book book/node_modules
	$(BIN)/python -m book.build

# The notebooks without solutions, for a class. Options go in ARGS, such as "--language ko".
OUT ?= runs/handouts
handouts: .venv/with-book
	$(BIN)/python -m book.handouts "$(OUT)" $(ARGS)

# Bring the catalogs into line with the English, and list what needs translating.
translations: .venv/with-test
	$(BIN)/python -m book.translations --update

check: lint test-data test-install test-browser

lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	actionlint

# Every cell, those with downloads and peer libraries too, each notebook in a fresh kernel.
# Then the tests that `make test` skips for want of an extra.
test-data: .venv/with-dev
	rm -rf _build/nbs && mkdir -p _build && cp -R nbs _build/nbs
	$(BIN)/python scripts/run_notebooks.py $$(grep -rlE '#\| (real_data|peers)' _build/nbs --include '*.ipynb' | sort)
	rm -rf _build/nbs
	$(BIN)/pytest tests/test_onnx.py

test-install: .venv/with-dev
	$(BIN)/pytest -m install

test-browser: .venv/with-dev book
	$(BIN)/pytest -m browser

# Export the package and refresh the stored outputs: of all notebooks, or of NBS="a.ipynb b.ipynb".
notebooks: .venv/with-dev
	$(BIN)/nbdev_export
	$(SCRATCH) $(BIN)/python scripts/run_notebooks.py $(NBS)

# Run these on an idle machine. Afterwards, `make notebooks` carries the results into the chapters.
BENCH ?= race budgets speedrun generation tokenizing units ladder word2vec elmo transfer \
	translation pretrained trainer plays finetuning laws large live_gpt timings gpu
bench: .venv/with-dev book
	for name in $(BENCH) report; do $(BIN)/python -m benchmarks.$$name || exit 1; done

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".$(if $(filter package,$*),,[$*])"
	touch $@

book/node_modules: book/package-lock.json
	npm ci --prefix book
	touch $@
