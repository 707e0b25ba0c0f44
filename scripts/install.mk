# make install, make uninstall and make deb.

PREFIX ?= /usr/local
# A prefix of one's own takes the extension too, so that installing there needs no root.
EXTENSION_DIR ?= $(if $(filter /usr /usr/local,$(PREFIX:/=)),$(shell $(PHP_CONFIG) --extension-dir),$(PREFIX)/lib/php)
MANUALS = server/selectcached.1 follow/selectcache-follow.1
COMMAND_DIR = $(PREFIX)/share/selectcache/cli

.PHONY: install install-programs install-extension uninstall deb

install: install-programs install-extension

install-programs: programs
	install -D -t "$(DESTDIR)$(PREFIX)/bin" $(PROGRAMS)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/man/man1" $(MANUALS)

install-extension: extension
	install -D -m 644 -t "$(DESTDIR)$(EXTENSION_DIR)" $(BUILD)/selectcache.so
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/selectcache" ext/selectcache.stub.php wordpress/advanced-cache.php
	install -D -m 644 -t "$(DESTDIR)$(COMMAND_DIR)/src" cli/src/*.php
	install -m 644 -t "$(DESTDIR)$(COMMAND_DIR)" cli/autoload.php
	install -t "$(DESTDIR)$(COMMAND_DIR)" cli/selectcache
	install -d "$(DESTDIR)$(PREFIX)/bin"
	ln -sf ../share/selectcache/cli/selectcache "$(DESTDIR)$(PREFIX)/bin/selectcache"
	@echo 'To load it, add to php.ini: extension=$(EXTENSION_DIR)/selectcache.so'

uninstall:
	rm -f $(foreach name,$(notdir $(PROGRAMS)) selectcache,"$(DESTDIR)$(PREFIX)/bin/$(name)") \
	    $(foreach name,$(notdir $(MANUALS)),"$(DESTDIR)$(PREFIX)/share/man/man1/$(name)") \
	    "$(DESTDIR)$(EXTENSION_DIR)/selectcache.so" \
	    $(foreach name,selectcache.stub.php advanced-cache.php,"$(DESTDIR)$(PREFIX)/share/selectcache/$(name)")
	rm -rf "$(DESTDIR)$(COMMAND_DIR)"

deb:
	packaging/build-debs.sh $(BUILD)/deb
