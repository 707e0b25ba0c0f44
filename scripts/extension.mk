# Builds the extension the way a user does, with phpize, but in a folder of links to ext/,
# so that the sources stay clean and one checkout can build for several PHPs.

PHPIZE ?= $(subst php-config,phpize,$(PHP_CONFIG))
EXTENSION_BUILD = $(BUILD)/ext
EXTENSION_FILES := $(sort $(wildcard ext/VERSION ext/config.m4 ext/Makefile.frag ext/selectcache*.h \
                                     ext/*/*.[ch] ext/lib/*/*.[ch]))
# PHP's macros declare parameters that most functions have no use for.
EXTENSION_WARNINGS = $(WARNINGS) -Wno-unused-parameter

extension: $(BUILD)/selectcache.so $(BUILD)/selectcache

$(BUILD)/selectcache:
	@mkdir -p $(@D) && ln -sfr cli/selectcache $@

# Rewritten only when a file comes or goes, which is when configure must run again.
$(BUILD)/ext.files: FORCE
	@mkdir -p $(@D)
	@echo $(EXTENSION_FILES) | cmp -s - $@ || echo $(EXTENSION_FILES) >$@

$(EXTENSION_BUILD)/configure: ext/config.m4
	$(if $(word 2,$(abspath $(@D))),$(error phpize cannot build in a path with a space: set BUILD to a folder without one))
	@mkdir -p $(@D) && ln -sf "$(CURDIR)/ext/config.m4" $(@D)
	cd $(@D) && WARNINGS=none $(PHPIZE) --force >/dev/null && touch configure

$(EXTENSION_BUILD)/Makefile: $(EXTENSION_BUILD)/configure $(BUILD)/ext.files ext/Makefile.frag VERSION
	@find $(@D) -xtype l -delete
	@for file in $(EXTENSION_FILES); do \
	    mkdir -p $(BUILD)/$${file%/*} && ln -sf "$(CURDIR)/$$file" $(BUILD)/$$file; done
	cd $(@D) && CC='$(CC)' CFLAGS='$(CFLAGS)' \
	    ./configure --quiet --with-php-config=$(PHP_CONFIG) >/dev/null

# The copy replaces the file, so a PHP that has the old one loaded keeps running.
$(BUILD)/selectcache.so: $(EXTENSION_BUILD)/Makefile $(EXTENSION_FILES)
	$(MAKE) -s -C $(EXTENSION_BUILD) LIBTOOL='$$(SHELL) ./libtool --silent' \
	    EXTRA_CFLAGS='$(EXTENSION_WARNINGS) -MP' build-modules
	cp --remove-destination $(EXTENSION_BUILD)/modules/selectcache.so $@

arginfo:
	@mkdir -p $(BUILD)
	scripts/arginfo.sh >$(BUILD)/arginfo.h
	mv $(BUILD)/arginfo.h ext/selectcache_arginfo.h
