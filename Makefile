# `make` writes selectcache.so, selectcache, selectcached and selectcache-follow into $(BUILD).
#
# Plain C is compiled in up to three variants, each in a folder of its own under $(BUILD):
# release, sanitized (for unit tests) and fuzzing. Each daemon's rules.mk adds its program to
# PROGRAMS and names its NAME_SOURCES (all but main), NAME_CFLAGS and NAME_LIBS.

BUILD ?= build
PHP_CONFIG ?= php-config
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra $(WERROR)
VERSION := $(shell cat VERSION)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all programs extension arginfo format check-format tidy clean FORCE

# $(call objects,VARIANT,SOURCES)
objects = $(patsubst %.c,$(BUILD)/$1/%.o,$2)

LIBRARY = $(BUILD)/release/library.a
LIBRARY_SOURCES := $(wildcard ext/lib/*/*.c)
LIBRARY_LIBS := $(shell pkg-config --libs libxxhash liblz4 libmd libsodium openssl) -lm

include $(wildcard */rules.mk)
include scripts/extension.mk scripts/checks.mk scripts/install.mk

all: extension programs
programs: $(PROGRAMS)

VARIANTS = release sanitized fuzzing
SANITIZERS = -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
COMPILER_release = $(CC) $(CFLAGS)
COMPILER_sanitized = $(CC) $(SANITIZERS)
COMPILER_fuzzing = clang $(SANITIZERS) -fsanitize=fuzzer-no-link

LANGUAGE = -std=c11 -D_GNU_SOURCE -DSELECTCACHE_VERSION='"$(VERSION)"' -pthread -I. -Iext
# $(call part_flags,SOURCE): what a daemon's sources, and the tests of them, add to LANGUAGE.
part_flags = $(if $(filter server/% tests/unit/server/% tests/fuzz/server_%,$1),$(SERVER_CFLAGS)) \
             $(if $(filter follow/% tests/unit/follow/% tests/fuzz/follow_%,$1),$(FOLLOW_CFLAGS))

define variant_rules
$(BUILD)/$1/%.o: %.c VERSION
	@mkdir -p $$(@D)
	$$(COMPILER_$1) $$(LANGUAGE) $$(call part_flags,$$<) $$(CPPFLAGS) $$(WARNINGS) -MMD -MP -c -o $$@ $$<

$(BUILD)/$1/library.a: $(call objects,$1,$(LIBRARY_SOURCES))
$(BUILD)/$1/server.a: $(call objects,$1,$(SERVER_SOURCES))
$(BUILD)/$1/follow.a: $(call objects,$1,$(FOLLOW_SOURCES))
endef
$(foreach variant,$(VARIANTS),$(eval $(call variant_rules,$(variant))))

$(BUILD)/%.a:
	@rm -f $@
	$(AR) rcs $@ $^

-include $(shell find $(VARIANTS:%=$(BUILD)/%) -name '*.d' 2>/dev/null)

clean:
	rm -rf $(BUILD)
