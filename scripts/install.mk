# make install, make uninstall and make deb.

PREFIX ?= /usr/local
# A prefix of one's own takes the extension too, so that installing there needs no root.
EXTENSION_DIR ?= $(if $(filter /usr /usr/local,$(PREFIX:/=)),$(shell $(PHP_CONFIG) --extension-dir),$(PREFIX)/lib/php)
PROGRAM_MANUALS = server/selectcached.1 follow/selectcache-follow.1
COMMAND_MANUAL = cli/selectcache.1
MANUAL_DIR = $(PREFIX)/share/man/man1
COMMAND_DIR = $(PREFIX)/share/selectcache/cli
# The `php` on the PATH may be another release, which cannot load this extension.
COMMAND_PHP = $(shell $(PHP_CONFIG) --php-binary)

.PHONY: install install-programs install-extension uninstall deb

install: install-programs install-extension

install-programs: programs
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	install -D -m 644 -t "$(DESTDIR)$(MANUAL_DIR)" $(PROGRAM_MANUALS)

install-extension: extension
	install -D -m 644 -t "$(DESTDIR)$(EXTENSION_DIR)" $(BUILD)/selectcache.so
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/selectcache" ext/selectcache.stub.php wordpress/advanced-cache.php
	install -D -m 644 -t "$(DESTDIR)$(COMMAND_DIR)/src" cli/src/*.php
	install -m 644 -t "$(DESTDIR)$(COMMAND_DIR)" cli/autoload.php
	sed '1c#!$(COMMAND_PHP)' cli/selectcache | install /dev/stdin "$(DESTDIR)$(COMMAND_DIR)/selectcache"
	install -D -m 644 -t "$(DESTDIR)$(MANUAL_DIR)" $(COMMAND_MANUAL)
	install -d "$(DESTDIR)$(PREFIX)/bin"
	ln -sf ../share/selectcache/cli/selectcache "$(DESTDIR)$(PREFIX)/bin/selectcache"
	@echo 'To load it, add to php.ini: extension=$(EXTENSION_DIR)/selectcache.so'

uninstall:
	rm -f $(foreach name,$(notdir $(PROGRAMS)) selectcache,"$(DESTDIR)$(PREFIX)/bin/$(name)") \
	    $(foreach name,$(notdir $(PROGRAM_MANUALS) $(COMMAND_MANUAL)),"$(DESTDIR)$(MANUAL_DIR)/$(name)") \
	    "$(DESTDIR)$(EXTENSION_DIR)/selectcache.so" \
	    $(foreach name,selectcache.stub.php advanced-cache.php,"$(DESTDIR)$(PREFIX)/share/selectcache/$(name)")
	rm -rf "$(DESTDIR)$(COMMAND_DIR)"

deb:
	packaging/build-debs.sh $(BUILD)/deb
