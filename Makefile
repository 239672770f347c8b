# Each target installs what it needs into .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
# nbdev reads and writes notebooks in the locale's encoding unless told otherwise.
export PYTHONUTF8 := 1
# Small models gain little from a second thread, so tests run side by side, one on each core.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
# A missing glyph in a plot is an error.
NBDEV_TEST := env OMP_NUM_THREADS=1 PYTHONWARNINGS=error:Glyph $(BIN)/nbdev_test --timing
ALL_CELLS := --n_workers 0 --flags 'real_data peers' --path
# gensim does not build after Python 3.13, so what needs it runs in an environment of its own.
GENSIM_BIN := $(subst .venv,.venv/gensim,$(BIN))
NEEDS_GENSIM := nbs/4_meaning/15_word2vec.ipynb

# Notebooks that make runs keep the playground's models apart from a reader's own.
SCRATCH := rm -rf build/playground && MINIBOOK_PLAYGROUND="$(CURDIR)/build/playground"

.PHONY: run test lab book handouts translations check lint test-data test-install test-browser \
	test-korean test-seeds widgets notebooks bench

run: .venv/with-package
	$(BIN)/minibook demo --out runs/demo --overwrite

# The chapters run as a reader runs them, in an environment of their own, one on each core.
test: .venv/with-test .venv/reader/with-lab
	$(PYTEST) -m reader
	$(SCRATCH) $(NBDEV_TEST) --n_workers 2 --skip_file_re '^[_.0-9A-Z]'
	$(PYTEST)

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

check: lint test-korean test-data test-install test-browser

lint: .venv/with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	actionlint

# Every cell of the notebooks that download or use a peer library, each in a fresh process.
# Then the tests that `make test` leaves out for want of an extra.
test-data: .venv/with-dev .venv/gensim/with-dev
	grep -rlE '"#\| (real_data|peers)' nbs --include '*.ipynb' --exclude-dir .ipynb_checkpoints \
		| grep -v $(NEEDS_GENSIM) | sort -r | xargs -n 1 -P 2 $(NBDEV_TEST) $(ALL_CELLS)
	$(subst $(BIN),$(GENSIM_BIN),$(NBDEV_TEST)) $(ALL_CELLS) $(NEEDS_GENSIM)
	$(PYTEST) -m peers

# The Korean notebooks have their own labels, and must run and draw what the site shows.
test-korean: .venv/with-test .venv/reader/with-lab
	$(PYTEST) -m korean

test-install: .venv/with-dev
	$(BIN)/pytest -m install

test-browser: .venv/with-dev book
	$(PYTEST) -m browser

# Every cell, with five seeds, at one thread and at two. Narrow it with ARGS, such as "-k 09_gpt".
test-seeds: .venv/gensim/with-dev
	for threads in 1 2; do for seed in 0 1 2 3 4; do \
		$(GENSIM_BIN)/pytest -m reader --all-cells --seed $$seed --threads $$threads $(ARGS) || exit 1; \
	done; done

# Carry a change of a widget's script or style into the stored widgets. This executes nothing.
widgets: .venv/with-test
	$(BIN)/python scripts/run_notebooks.py --widgets

# Export the package and refresh the stored outputs: those that are stale, or NBS="a.ipynb b.ipynb".
notebooks: .venv/with-dev .venv/gensim/with-dev
	$(BIN)/nbdev_export
	[ -z "$(filter $(NEEDS_GENSIM),$(NBS))" ] \
		&& $(BIN)/python scripts/run_notebooks.py --check $(NEEDS_GENSIM) \
		|| $(GENSIM_BIN)/python scripts/run_notebooks.py $(NEEDS_GENSIM)
	$(SCRATCH) $(BIN)/python scripts/run_notebooks.py $(filter-out $(NEEDS_GENSIM),$(NBS))

# Run these on an idle machine. Afterwards, `make notebooks` carries the results into the chapters.
BENCH ?= race budgets copying busy speedrun generation tokenizing units ladder word2vec elmo transfer \
	translation pretrained trainer plays finetuning laws large live_gpt timings gpu
bench: .venv/with-dev .venv/gensim/with-dev book
	for name in $(BENCH) report; do \
		bin=$(BIN); [ $$name != word2vec ] || bin=$(GENSIM_BIN); \
		$$bin/python -m benchmarks.$$name || exit 1; \
	done

.venv/with-%: pyproject.toml constraints.txt
	$(PYTHON) scripts/install.py .venv $(filter-out package,$*)
	touch $@

.venv/reader/with-lab: pyproject.toml constraints.txt | .venv/with-test
	$(BIN)/python scripts/install.py .venv/reader lab
	touch $@

.venv/gensim/with-dev: pyproject.toml constraints.txt | .venv/with-dev
	$(BIN)/uv venv --quiet --allow-existing --python 3.13 .venv/gensim
	$(BIN)/uv pip install --quiet --python .venv/gensim --constraint constraints.txt --editable '.[dev]'
	touch $@

book/node_modules: book/package-lock.json
	npm ci --prefix book
	touch $@
