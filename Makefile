PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint constraints.txt
FIND_NODE := { command -v node && command -v npm; } >/dev/null \
	|| (apt-get update -qq && apt-get install -y -qq --no-install-recommends nodejs npm) >/dev/null \
	|| { echo "The tests need Node.js 18 or later, with npm." >&2; exit 1; }

.PHONY: install browser vercel demo test lint

install: .venv/installed

# torch comes first, because the default Linux build brings gigabytes of CUDA. In order of preference: a wheel that
# pip is set up to find on this machine, the build that uv picks for this hardware, the default build.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv
	$(BIN)/pip install --quiet --constraint constraints.txt --no-index --no-deps torch 2>/dev/null \
		|| $(INSTALL) --torch-backend auto torch \
		|| $(INSTALL) torch
	$(INSTALL) --editable . --group dev
	touch $@

demo: install
	$(BIN)/usergraph run --model local --system convlab --goals multiwoz --set goals.max_domains=1 \
		-n 2 --max-turns 6 --show --fresh --out runs/demo

# The report is tested in Chromium: the machine's own, or else Debian's, or else Playwright's.
browser: install
	@{ command -v chromium || command -v google-chrome; } >/dev/null \
		|| (apt-get update -qq && apt-get install -y -qq chromium) >/dev/null 2>&1 \
		|| $(BIN)/playwright install chromium

# The connector for the Vercel AI SDK is tested against the SDK itself, on the machine's Node.js or else Debian's.
vercel: tests/vercel/node_modules/.installed
	@$(FIND_NODE)

tests/vercel/node_modules/.installed: tests/vercel/package.json
	@$(FIND_NODE)
	cd tests/vercel && npm install --loglevel error --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@

# The tests start the command many times, so it is compiled once, even where Python is told to write no bytecode.
test: browser vercel
	$(BIN)/python -m compileall -q usergraph
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
