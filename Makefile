# Needs GNU make. README.md describes the targets for users, src/README.md those for developers.
# It must work with GNU make 3.81, which is the one that macOS has.
VERSION := $(shell sed -n 's/.*VERSION "\(.*\)"/\1/p' src/version.h)

PREFIX ?= /usr/local
CFLAGS ?= -O2
BUILD ?= build
PROGRAM ?= bounce

# The system that the compiler builds for, which need not be this one.
TARGET := $(filter __i386__ __APPLE__,$(shell $(CC) $(CFLAGS) -dM -E src/version.h 2>/dev/null))

# A fused multiply-add rounds differently, as does the x87, and would make the output depend on the machine.
ROUNDING := -ffp-contract=off $(if $(filter __i386__,$(TARGET)),-msse2 -mfpmath=sse)
REQUIRED := -std=c11 -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -Isrc -Itests $(ROUNDING) -fno-math-errno -pthread
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow
# V=1 shows each command of the compiler.
QUIET := $(if $(V),,@)
SAY := $(if $(findstring s,$(filter-out --%,$(firstword $(MAKEFLAGS)))),:,echo)
COMPILE = $(CC) $(REQUIRED) $(WIDTH) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(QUIET)$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# macOS keeps POSIX's iconv in a library of its own.
LDLIBS ?= $(if $(filter __APPLE__,$(TARGET)),-liconv)

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1)))
LIBRARY := $(call objects,src/*/*.c src/*/*/*.c src/*/*/*/*.c)

.PHONY: all quad pictures install uninstall dist clean FORCE
all: $(PROGRAM)

$(PROGRAM): $(BUILD)/src/main.o $(LIBRARY)
	$(LINK) -lm
	@$(SAY) Built $@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(QUIET)$(COMPILE) $(OWN_FLAGS) -MMD -MP -c -o $@ $<

# The same source with 113-bit numbers, where the compiler and the C library have them.
QUAD := -DQUAD_REAL -D__STDC_WANT_IEC_60559_TYPES_EXT__
IN_QUAD = WIDTH='$(QUAD)' BUILD=$(BUILD)/quad PROGRAM=$(PROGRAM)-quad
HAS_QUAD = $(shell $(CC) $(REQUIRED) $(QUAD) $(CPPFLAGS) $(CFLAGS) -Werror=implicit-function-declaration \
    -fsyntax-only src/math/vec3.c 2>/dev/null && echo yes)
NO_QUAD = bounce-quad cannot be built: $(CC) or its C library has no 113-bit type (_Float128 or long double)

quad:
	@$(if $(HAS_QUAD),,echo '$(NO_QUAD).' >&2; exit 1)
	$(MAKE) --no-print-directory all $(IN_QUAD)

# Changes when the compiler or its flags do, so that everything is then built again.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LDFLAGS)' | cmp -s - $@ || { echo '$(COMPILE) $(LDFLAGS)' >$@ && $(SAY) Compiling in $(BUILD); }

-include $(wildcard $(BUILD)/src/*.d $(BUILD)/src/*/*.d $(BUILD)/src/*/*/*.d $(BUILD)/src/*/*/*/*.d $(BUILD)/tests/*/*.d $(BUILD)/tests/*/*/*.d)

# By the README's own commands.
pictures: bounce
	sed -n '/\\$$/N; s|^\$$ \(.* --format svg >\)|\1man/examples/|p' README.md | sh -e

ROOT = $(DESTDIR)$(PREFIX)
PAGES := bounce.1 bounce-scene.5 bounce-physics.7 bounce-recipes.7
page_folder = $(ROOT)/share/man/man$(subst .,,$(suffix $(1)))

# The compiler is asked about bounce-quad only when that matters.
install: $(PROGRAM) $(and $(filter install,$(MAKECMDGOALS)),$(HAS_QUAD),quad)
	mkdir -p "$(ROOT)/bin" "$(ROOT)/share/bounce/examples" "$(ROOT)/share/bash-completion/completions"
	install -m 755 $(PROGRAM) "$(ROOT)/bin/bounce"
	$(if $(HAS_QUAD),install -m 755 $(PROGRAM)-quad "$(ROOT)/bin/bounce-quad",@echo '$(NO_QUAD). Going on without it.' >&2)
	$(foreach page,$(PAGES),mkdir -p "$(call page_folder,$(page))" && install -m 644 man/$(page) "$(call page_folder,$(page))" &&) :
	install -m 644 man/examples/* "$(ROOT)/share/bounce/examples"
	install -m 644 src/completion.bash "$(ROOT)/share/bash-completion/completions/bounce"

uninstall:
	rm -f "$(ROOT)/bin/bounce" "$(ROOT)/bin/bounce-quad" "$(ROOT)/share/bash-completion/completions/bounce"
	rm -f $(foreach page,$(PAGES),"$(call page_folder,$(page))/$(page)")
	rm -f $(foreach file,$(notdir $(wildcard man/examples/*)),"$(ROOT)/share/bounce/examples/$(file)")
	-rmdir "$(ROOT)/share/bounce/examples" "$(ROOT)/share/bounce"

dist:
	rm -rf $(BUILD)/bounce-$(VERSION)
	mkdir -p $(BUILD)/bounce-$(VERSION)
	cp -R Makefile README.md src man tests .ci .clang-format .clang-tidy $(BUILD)/bounce-$(VERSION)
	tar -czf bounce-$(VERSION).tar.gz -C $(BUILD) bounce-$(VERSION)
	rm -rf $(BUILD)/bounce-$(VERSION)

clean:
	rm -rf $(BUILD) $(PROGRAM) $(PROGRAM)-quad bounce-*.tar.gz

include tests/rules.mk
