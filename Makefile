# Short names for CMake's commands. They expect GCC 16 and CMake 4.4, and install the rest.
# CMAKE_FLAGS goes to every configuration.
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

BUILD_PACKAGES = build-essential pkg-config libxxhash-dev libvips-dev libtiff-dev python3
TEST_PACKAGES = $(BUILD_PACKAGES) libcmocka-dev ccache file git python3-dev python3-venv
LINT_PACKAGES = $(TEST_PACKAGES) clang-format-22 clang-tidy-22 shellcheck
PYTHON = $(CURDIR)/.venv/bin/python
WITH_MODULE = -DWEFT_PYTHON_MODULE=ON -DPython_EXECUTABLE=$(PYTHON)

# Tests build the library again as other projects would, and find its objects in ccache.
test test-plain test-install test-python: export CMAKE_C_COMPILER_LAUNCHER = ccache

# $(call build_in,FOLDER,OPTIONS)
define build_in
	cmake -S . -B $(1) $(2) $(CMAKE_FLAGS)
	cmake --build $(1) --parallel $(JOBS)
endef

# $(call test_in,FOLDER,OPTIONS,CTEST_OPTIONS). pytest runs by itself so that its summary shows.
define test_in
	$(call build_in,$(1),-DWEFT_TESTS=ON -DWEFT_PYTHON=$(PYTHON) $(2))
	ctest --test-dir $(1) --parallel $(JOBS) --output-on-failure --exclude-regex '^cli\.cpu$$' $(3)
	WEFT_COMMAND=$(CURDIR)/$(1)/weft $(PYTHON) -m pytest -q -n $(JOBS) tests/cli
endef

.PHONY: all demo test test-plain test-install test-python test-sanitized lint bench clean \
        python-environment
.NOTPARALLEL:

all:
	$(call build_in,build,-DWEFT_TESTS=OFF -DWEFT_BENCH=OFF -DWEFT_PYTHON_MODULE=OFF)

demo:
	scripts/install-packages $(BUILD_PACKAGES)
	$(MAKE) all
	mkdir -p build/demo
	build/weft run -f examples/picture.weft -o build/demo/picture.png
	build/weft explain -f examples/demo.weft photo=build/demo/picture.png
	build/weft run -f examples/demo.weft photo=build/demo/picture.png \
	    -o thumbnail=build/demo/thumbnail.png -o edges=build/demo/edges.png
	@echo "Made build/demo/thumbnail.png and build/demo/edges.png from build/demo/picture.png"

python-environment:
	scripts/install-packages $(TEST_PACKAGES)
	test -x .venv/bin/pip || python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r tests/requirements.txt

# pip's installations leave a core idle, so the last two run side by side.
test: test-plain test-install
	$(MAKE) test-python & python=$$!; $(MAKE) test-sanitized; sanitized=$$?; \
	    wait $$python && exit $$sanitized

# The stand-in is slow to build its kernels, so it runs once: under the sanitizers.
test-plain: python-environment
	$(call test_in,build,$(WITH_MODULE),--label-exclude standin)

test-install: python-environment
	$(call build_in,build,)
	$(PYTHON) -m pytest -q -n $(JOBS) tests/install

# The installations run in turn, so that each finds the objects of the last in ccache.
test-python: python-environment
	$(call build_in,build,-DWEFT_TESTS=ON -DWEFT_PYTHON=$(PYTHON) $(WITH_MODULE))
	PYTHONPATH=$(CURDIR)/build/python $(PYTHON) -m pytest -q -n $(JOBS) --dist loadfile tests/python
	ctest --test-dir build --output-on-failure --tests-regex '^python\.standin$$'

test-sanitized: python-environment
	$(call test_in,build-sanitize,-DWEFT_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG="-O1 -g1")

lint: python-environment
	scripts/install-packages $(LINT_PACKAGES)
	$(PYTHON) -m pip install --quiet --disable-pip-version-check -r scripts/requirements.txt
	$(call build_in,build,-DWEFT_TESTS=ON -DWEFT_PYTHON=$(PYTHON) $(WITH_MODULE))
	PATH="$(CURDIR)/.venv/bin:$$PATH" JOBS=$(JOBS) scripts/lint build

bench:
	$(call build_in,build,-DWEFT_BENCH=ON)
	python3 bench/run.py

clean:
	rm -rf build build-sanitize .venv
