# The front door. Meson does the building; scripts/ does the set-up.
CACHE = $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rerail
VENV ?= $(CACHE)/venv
PYTEST = $(VENV)/bin/python -m pytest
# Many tests only wait, so four at once keep two cores busy.
TOGETHER = -m 'not slow and not alone' -n 4 --dist loadfile --no-loadscope-reorder
ALONE = -m alone tests/test_host_watch.py
# The simulated card is compiled against the headers that NVIDIA's packages put there.
TEST_OPTIONS = -Dtests=true -Dwerror=true \
	-Dnvidia="$$(echo $(VENV)/lib/python*/site-packages/nvidia)"
C_FILES = $(shell find src tests -name '*.[ch]')

.PHONY: all demo test test-c test-slow test-old test-arm test-gpu gpu-bundle lint format bench fuzz docs wheel venv clean

all: build/build.ninja
	@ninja -C build

build/build.ninja:
	@scripts/packages build
	meson setup build

demo: all
	@scripts/demo

test: test-c venv
	$(PYTEST) $(TOGETHER)
	$(PYTEST) $(ALONE)

# The cases that wait on Slurm's own clocks, build packages or repeat many times.
test-slow: test-old test-arm
	-for version in 3.8 3.14 3.15; do scripts/python $$version; done
	$(PYTEST) tests/test_hook.py tests/test_same_as_bare.py -k python
	$(PYTEST) -m slow --ignore tests/test_arm.py

# The quick tests again, on the releases of about two years ago.
test-old: test-c
	@scripts/venv $(CACHE)/venv-old tests/requirements-old.txt 3.10
	$(CACHE)/venv-old/bin/python -m pytest $(TOGETHER)
	$(CACHE)/venv-old/bin/python -m pytest $(ALONE)

# The C tests and the verdicts of the AArch64 build, under qemu-user.
test-arm: build/build.ninja venv
	meson configure build $(TEST_OPTIONS)
	ninja -C build
	scripts/test-arm $(TEST_OPTIONS)
	$(PYTEST) tests/test_arm.py

# On an idle GPU. Such as: make test-gpu GPU='--only spill --minutes 20'
test-gpu: all venv
	$(VENV)/bin/python tests/gpu/run.py $(GPU)

# The same tests and a portable rerail in one file, for a machine with no network.
gpu-bundle:
	packaging/gpu-bundle

test-c: build/build.ninja venv
	meson configure build $(TEST_OPTIONS)
	ninja -C build
	meson test -C build --print-errorlogs
	test -f build-sanitized/build.ninja || meson setup build-sanitized $(TEST_OPTIONS) \
		-Db_sanitize=address,undefined -Db_lundef=false
	ninja -C build-sanitized
	UBSAN_OPTIONS=halt_on_error=1 meson test -C build-sanitized --print-errorlogs

lint: test-c venv
	@scripts/packages lint
	clang-format --dry-run --Werror $(C_FILES)
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P $$(nproc) -n 4 clang-tidy -p build --quiet
	$(VENV)/bin/python scripts/check_includes.py
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/mypy

format: venv
	clang-format -i $(C_FILES)
	$(VENV)/bin/ruff format

bench: all venv
	@scripts/packages bench
	for script in explain overhead restart rescue collectives loss pace live_warnings; do $(VENV)/bin/python bench/$$script.py; done

docs: build/build.ninja venv
	meson configure build $(TEST_OPTIONS)
	ninja -C build
	python3 scripts/reasoning_page.py build/tests/precedence > build/reasoning.md
	mv build/reasoning.md docs/reasoning.md
	python3 scripts/causes_page.py build/rerail > build/causes.md
	mv build/causes.md docs/causes.md

# For GH200 and GB200: make wheel ARCH=aarch64
wheel:
	packaging/wheel

# Such as: make fuzz FUZZ='log --seconds 600'
fuzz: build/build.ninja venv
	@scripts/packages fuzz
	test -f build-fuzz/build.ninja || CC=clang meson setup build-fuzz -Dfuzz=true \
		-Db_sanitize=address,undefined -Db_lundef=false \
		-Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
	ninja -C build-fuzz $(basename $(wildcard tests/fuzz/fuzz_*.c))
	$(VENV)/bin/python scripts/fuzz.py $(FUZZ)

venv:
	@scripts/packages test
	@scripts/venv $(VENV) tests/requirements.txt

clean:
	rm -rf build build-* dist
