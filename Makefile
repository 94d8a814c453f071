# Needs GNU make. The targets are described in README.md and src/README.md.
VERSION := $(shell sed -n 's/.*VERSION "\(.*\)"/\1/p' src/version.h)

PREFIX ?= /usr/local
CFLAGS ?= -O2
BUILD ?= build
PROGRAM ?= bounce

# A fused multiply-add rounds differently, and would make the output depend on the compiler.
REQUIRED := -std=c11 -D_XOPEN_SOURCE=700 -Isrc -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow
COMPILE = $(CC) $(REQUIRED) -Itests $(WARNINGS) $(CPPFLAGS) $(CFLAGS)

LIBRARY_SOURCES := $(wildcard src/*/*.c)
LIBRARY := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all install uninstall dist clean FORCE
all: $(PROGRAM)

$(PROGRAM): $(BUILD)/src/main.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Changes when the compiler or its flags do, so that everything is then built again.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(LDFLAGS)' | cmp -s - $@ || echo '$(COMPILE) $(LDFLAGS)' >$@

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)

SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
$(BUILD)/soak: $(BUILD)/tests/soak/soak.o $(SUPPORT) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lm
