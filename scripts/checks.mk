# Unit tests, fuzz targets and formatting.
#
#   tests/unit/AREA/NAME_test.c  ->  $(BUILD)/tests/unit/AREA/NAME_test   (cmocka, ASan, UBSan)
#   tests/fuzz/NAME_fuzz.c       ->  $(BUILD)/tests/fuzz/NAME_fuzz        (libFuzzer, ASan, UBSan)
#
# The areas server and follow, and fuzz targets named server_* and follow_*, link that daemon's
# sources; all others link ext/lib, and the area simulation links the server's as well. Any other
# .c file in an area is a helper for its tests.

UNIT_AREAS := $(notdir $(wildcard tests/unit/*))

# $(call tested_archives,VARIANT,AREA) and $(call tested_libraries,AREA)
tested_archives = $(patsubst %,$(BUILD)/$1/%.a,$(filter server follow,$(2:simulation=server)) $(if $(filter server,$2),,library))
tested_libraries = $(if $(filter server simulation,$1),$(SERVER_LIBS)) $(if $(filter follow,$1),$(FOLLOW_LIBS)) \
                   $(LIBRARY_LIBS) -pthread

define unit_rule
$(BUILD)/tests/unit/$1/%_test: $(BUILD)/sanitized/tests/unit/$1/%_test.o \
        $(call objects,sanitized,$(filter-out %_test.c,$(wildcard tests/unit/$1/*.c))) \
        $(call tested_archives,sanitized,$1)
	@mkdir -p $$(@D)
	$$(COMPILER_sanitized) -o $$@ $$^ -lcmocka $(call tested_libraries,$1)
endef
$(foreach area,$(UNIT_AREAS),$(eval $(call unit_rule,$(area))))

SIMULATION_HELPERS = $(filter-out %_test.c,$(wildcard tests/unit/simulation/*.c))

# The simulation without sanitizers, for long runs and for `./run breaks`.
$(BUILD)/simulation: $(BUILD)/unsanitized/promise_test
	cp $< $@

$(BUILD)/unsanitized/%_test: $(BUILD)/release/tests/unit/simulation/%_test.o \
        $(call objects,release,$(SIMULATION_HELPERS)) $(call tested_archives,release,simulation)
	@mkdir -p $(@D)
	$(COMPILER_release) -o $@ $^ -lcmocka $(call tested_libraries,simulation)

define fuzz_rule
$(BUILD)/tests/fuzz/$1%_fuzz: $(BUILD)/fuzzing/tests/fuzz/$1%_fuzz.o $(call tested_archives,fuzzing,$2)
	@mkdir -p $$(@D)
	$$(COMPILER_fuzzing) -fsanitize=fuzzer -o $$@ $$^ $(call tested_libraries,$2)
endef
$(eval $(call fuzz_rule,server_,server))
$(eval $(call fuzz_rule,follow_,follow))
$(eval $(call fuzz_rule,,library))

C_FILES = $(filter-out %_arginfo.h,$(shell find $(wildcard ext server follow tests bench harness) -name '*.[ch]'))

format:
	clang-format-14 -i $(or $(FILES),$(C_FILES))

check-format:
	clang-format-14 --dry-run --Werror $(or $(FILES),$(C_FILES))

# A stamp for each source lets clang-tidy use every core, and skip what has not changed.
TIDY_SOURCES = $(filter %.c,$(or $(FILES),$(filter-out tests/% bench/% harness/%,$(C_FILES))))
TIDY_EXTENSION_FLAGS = -std=gnu11 -D_GNU_SOURCE -DHAVE_SELECTCACHE_MYSQLND -Iext -I$(EXTENSION_BUILD) \
    $(patsubst -I%,-isystem %,$(shell $(PHP_CONFIG) --includes; pkg-config --cflags libmariadb)) \
    $(EXTENSION_WARNINGS)

# $(call source_flags,SOURCE): how the tools that read C are to compile it.
source_flags = $(if $(filter-out ext/lib/%,$(filter ext/%,$1)),$(TIDY_EXTENSION_FLAGS), \
                    $(LANGUAGE) $(call part_flags,$1) $(WARNINGS))

# The analyzer spends its whole budget of paths on any function that inlines much, and the default takes minutes.
TIDY_BUDGET = -Xclang -analyzer-config -Xclang max-nodes=50000

tidy: $(TIDY_SOURCES:%=$(BUILD)/tidy/%.passed)

$(BUILD)/tidy/%.passed: % .clang-tidy $(filter %.h,$(C_FILES)) | $(EXTENSION_BUILD)/Makefile
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -fno-caret-diagnostics $(TIDY_BUDGET) $(call source_flags,$<)
	@touch $@

# For editors. It is written anew each time, since sources come and go.
compile_commands.json: FORCE | $(EXTENSION_BUILD)/Makefile
	$(file >$(BUILD)/commands)
	$(foreach source,$(filter %.c,$(C_FILES)), \
	    $(file >>$(BUILD)/commands,cc $(strip $(call source_flags,$(source))) -c $(source)))
	@php scripts/compile-commands.php <$(BUILD)/commands >$@
