# The tests and the other checks. Included by the Makefile.
SUPPORT := $(call objects,tests/support/*.c)
HARNESS := $(call objects,tests/harness/*.c)
TESTS := $(filter-out $(BUILD)/tests/quad/%,$(call objects,tests/*/test_*.c tests/*/*/test_*.c)) $(HARNESS)
ALL_C := $(wildcard src/*.c src/*/*.c src/*/*/*.c src/*/*/*/*.c tests/*/*.c tests/*/*/*.c)
ALL_H := $(wildcard src/*.h src/*/*.h src/*/*/*.h src/*/*/*/*.h tests/*/*.h)
SANITIZERS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

# On Apple Silicon the compiler does not look where Homebrew installs. The tests' scripts need GNU's wc, sed and grep.
BREW := $(if $(filter __APPLE__,$(TARGET)),$(or $(HOMEBREW_PREFIX),$(shell brew --prefix 2>/dev/null),$(wildcard /opt/homebrew)))
CRITERION_FLAGS := $(if $(BREW),-idirafter $(BREW)/include)
CRITERION_LIBS := $(if $(BREW),-L$(BREW)/lib) -lcriterion
TEST_PATH := $(if $(BREW),PATH="$(BREW)/opt/coreutils/libexec/gnubin:$(BREW)/opt/gnu-sed/libexec/gnubin:$(BREW)/opt/grep/libexec/gnubin:$$PATH")

.PHONY: deps deps-checks test have-criterion test-sanitized test-quad test-laws test-builds lint lint-format lint-tidy lint-types lint-rest
.PHONY: deps-systems test-systems test-threads fuzz bench
.PHONY: soak soak-short soak-rooms soak-boxes soak-shells soak-curves soak-decimals soak-trust soak-quad

DEPS = CC='$(CC)' CPPFLAGS='$(CPPFLAGS) $(CRITERION_FLAGS)' sh tests/scripts/deps.sh

deps:
	@$(DEPS) tests

# For the lint and the other compilers.
deps-checks: deps
	@$(DEPS) checks

# Where the tools from conda-forge go.
TOOLS ?= $(BUILD)/tools

deps-systems:
	@$(DEPS) systems "$(TOOLS)"

# In `make -j deps test`, nothing may start before the tools are there.
have-criterion: $(filter deps,$(MAKECMDGOALS))
	@echo '#include <criterion/criterion.h>' | $(CC) $(CPPFLAGS) $(CRITERION_FLAGS) -E - >/dev/null 2>&1 || \
	    { echo "The tests need Criterion. Run 'make deps' to install it." >&2; exit 1; }

$(TESTS): | have-criterion
$(BUILD)/tests/%.o: OWN_FLAGS = $(CRITERION_FLAGS) $(NARROWING)

# So that a test can count allocations.
$(BUILD)/counted_memory.o: src/base/memory.c src/base/memory.h src/base/problem.h $(BUILD)/flags
	$(QUIET)$(COMPILE) -Dcalloc=counted_calloc -Drealloc=counted_realloc -c -o $@ $<

$(BUILD)/unit-tests: $(TESTS) $(SUPPORT) $(filter-out %/base/memory.o,$(LIBRARY)) $(BUILD)/counted_memory.o
	$(LINK) $(CRITERION_LIBS) -lm

test: have-criterion $(PROGRAM) $(BUILD)/unit-tests
	@$(SAY) Running the tests
	$(QUIET)$(TEST_PATH) BOUNCE="$(abspath $(PROGRAM))" $(BUILD)/unit-tests $(TEST_FLAGS)

test-sanitized:
	$(MAKE) test BUILD=$(BUILD)/sanitized PROGRAM=$(BUILD)/sanitized/bounce CFLAGS='$(SANITIZERS)'

# For bounce-quad: its own tests, and those of the laws that assume no double and pass no `real` to printf.
LAWS := quad/* math/test_chebyshev math/test_poly dynamics/test_air* observe/test_sensor observe/test_timeline \
    contact/test_active_set contact/test_friction contact/test_kick contact/test_moving_side \
    contact/test_restitution contact/test_spin_friction contact/test_stick_slip \
    collide/test_manifold engine/test_settling engine/test_stop \
    run/test_fixed_step run/balls/test_pair_impact run/balls/test_periodic

# Those that take many seconds each in 113 bits, by words of their names. The soak runs the funnel.
SLOW_LAWS := *stands_still*|*gives_way*|*across_a_slope*|*force_that_jumps*|*never_quite*|*escape_has*|*coin_funnel*
LAW_TESTS := $(call objects,$(LAWS:%=tests/%.c) tests/support/trial.c tests/support/march.c) $(HARNESS)

$(LAW_TESTS): | have-criterion

# Most tests compare in doubles, and so narrow on purpose.
$(LAW_TESTS): NARROWING = $(if $(WIDTH),-Wno-float-conversion -Werror=format)
$(BUILD)/law-tests: $(LAW_TESTS) $(filter-out %/base/memory.o,$(LIBRARY)) $(BUILD)/counted_memory.o
	$(LINK) $(CRITERION_LIBS) -lm

test-laws: $(BUILD)/law-tests
	BOUNCE="$(abspath $(PROGRAM))" $< $(or $(TEST_FLAGS),--filter '!($(SLOW_LAWS))')

test-quad: quad
	$(MAKE) test-laws $(IN_QUAD)

# Older sanitizers cannot start under a new kernel's address randomisation, which setarch turns off.
test-threads: $(BUILD)/unit-tests
	$(MAKE) BUILD=$(BUILD)/threads PROGRAM=$(BUILD)/threads/bounce CFLAGS='-O1 -g1 -fsanitize=thread'
	BOUNCE="$(abspath $(BUILD))/threads/bounce" $$(setarch -R true 2>/dev/null && echo setarch -R) $< --filter 'threads/*'

test-builds: $(PROGRAM)
	MAKE='$(MAKE)' BOUNCE="$(abspath $(PROGRAM))" sh tests/scripts/builds.sh $(BUILD)/builds

test-systems: $(PROGRAM) $(BUILD)/unit-tests $(filter deps-systems,$(MAKECMDGOALS))
	MAKE='$(MAKE)' BOUNCE="$(abspath $(PROGRAM))" sh tests/scripts/systems.sh $(BUILD)/systems "$(TOOLS)" $(BUILD)/unit-tests

lint: lint-format lint-tidy lint-types lint-rest

lint-format:
	clang-format --dry-run -Werror $(ALL_C) $(ALL_H) $(wildcard tests/*/*.cpp)

lint-tidy:
	echo $(ALL_C) | xargs -n 4 -P 2 sh -c 'clang-tidy --quiet "$$@" -- $(REQUIRED) $(CRITERION_FLAGS)' clang-tidy

lint-types:
	$(CC) $(REQUIRED) $(WARNINGS) -Werror -fsyntax-only $(filter src/%,$(ALL_C))
	$(CC) $(REQUIRED) $(QUAD) $(WARNINGS) -Werror -fsyntax-only $(filter src/%,$(ALL_C))

lint-rest:
	mandoc -Tlint -Wwarning $(addprefix man/,$(PAGES))
	! mandoc -Tascii $(addprefix man/,$(PAGES)) | sed "s/.$$(printf '\b')//g" | grep -E '.{79}'
	shellcheck .ci/run tests/scripts/*.sh src/completion.bash
	sh tests/scripts/structure.sh

$(BUILD)/soak: $(BUILD)/tests/soak/soak.o $(SUPPORT) $(LIBRARY)
	$(LINK) -lm

soak: soak-rooms soak-boxes soak-shells soak-curves soak-decimals soak-quad

# For CI. Each run is KIND:COUNT:FIRST_SEED. The single boxes and the shakers are hard cases; as tests, they would take
# minutes under the sanitizers. The limit on processor time only ends a hang.
SHORT_SOAK := ideal:2000:1000 real:500:1000 damped:500:1000 moving:200:1000 \
    curved-ideal:100:1000 curved-real:50:1000 curved-damped:50:1000 curved-moving:30:1000 \
    boxes:20:1000 boxes:1:14 boxes:1:102 boxes:1:510 boxes:1:1546 shakers:23:1

soak-short: $(BUILD)/soak
	$(QUIET)ulimit -t 600 && $(foreach run,$(SHORT_SOAK),$< --untimed $(subst :, ,$(run)) &&) $< shells 1000000

soak-rooms: $(BUILD)/soak
	$< ideal 10000
	$< real 10000
	$< damped 10000
	$< moving 10000

soak-boxes: $(BUILD)/soak
	$< boxes 2000
	$< shakers 100

soak-shells: $(BUILD)/soak
	$< shells 100000000

soak-curves: $(BUILD)/soak
	$< curves 10000000
	$< curved-ideal 2000
	$< curved-real 2000
	$< curved-damped 2000
	$< curved-moving 2000

soak-decimals: $(BUILD)/soak
	$< decimals 200000000

$(BUILD)/trust: $(BUILD)/tests/soak/trust.o $(SUPPORT) $(LIBRARY)
	$(LINK) -lm

soak-trust: $(BUILD)/trust quad
	$< "$(abspath $(PROGRAM))-quad" 1200

soak-quad: soak-trust
	$(MAKE) test-laws $(IN_QUAD) TEST_FLAGS='--filter *coin_funnel*'

BENCH := $(BUILD)/bench
PYTHON ?= python3
CHIPMUNK ?= -lchipmunk

$(BENCH)/bench: $(BUILD)/tests/bench/measure.o $(SUPPORT)
$(BENCH)/bench $(BENCH)/repeat: $(BENCH)/%: $(BUILD)/tests/bench/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -lm

# A peer that does not build is not installed, and the table says so.
peer = @$(1) -O2 -DNDEBUG -o $(BENCH)/peer_$(basename $(2)) tests/bench/peer_$(2) $(3) -lm 2>/dev/null || :

bench: $(PROGRAM) $(BENCH)/bench $(BENCH)/repeat
	$(call peer,$(CC),bare.c)
	$(call peer,$(CC),cvode.c,-lsundials_cvode -lsundials_nvecserial)
	$(call peer,$(CC),chipmunk.c,$(CHIPMUNK))
	$(call peer,$(CC),chipmunk_pile.c,$(CHIPMUNK))
	$(call peer,$(CXX) -std=c++17,to_chars.cpp)
	@cp $(PROGRAM) $(BENCH)/bounce && cp tests/bench/tennis.* $(patsubst %,man/examples/%.scene,galton golf-ball green pool-table break) $(BENCH)
	@cd $(BENCH) && PYTHON='$(PYTHON)' ./bench

FUZZ_SECONDS ?= 180
FUZZERS := formula scene path obj stl csv

$(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/%.o $(BUILD)/tests/fuzz/mesh.o $(SUPPORT) $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -lm

fuzz:
	$(MAKE) $(addprefix run-fuzz-,$(FUZZERS)) CC=clang BUILD=$(BUILD)/fuzz CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link'

.SECONDARY:
run-fuzz-%: $(BUILD)/fuzz-%
	mkdir -p $(BUILD)/corpus-$*
	cp $(wildcard man/examples/*.$* tests/data/*.$*) $(BUILD)/corpus-$*
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=20 -artifact_prefix=$(BUILD)/ $(BUILD)/corpus-$*
