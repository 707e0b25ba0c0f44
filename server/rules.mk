SERVER_SOURCES := $(filter-out server/main.c,$(wildcard server/*.c server/*/*.c))
SERVER_CFLAGS := $(shell pkg-config --cflags libevent libxxhash libsodium openssl)
SERVER_LIBS := $(shell pkg-config --libs libevent libxxhash libsodium openssl) -lm -pthread

PROGRAMS += $(BUILD)/selectcached

$(BUILD)/selectcached: $(call objects,release,server/main.c $(SERVER_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(SERVER_LIBS)

# For the stress test: with ASan and UBSan, and with TSan.
$(BUILD)/sanitized/selectcached: $(call objects,sanitized,server/main.c $(SERVER_SOURCES))
	$(COMPILER_sanitized) -o $@ $^ $(SERVER_LIBS)

$(BUILD)/threads/selectcached: server/main.c $(SERVER_SOURCES) $(wildcard server/*.h server/*/*.h) VERSION
	@mkdir -p $(@D)
	$(CC) -g -fsanitize=thread $(LANGUAGE) $(SERVER_CFLAGS) -o $@ $(filter %.c,$^) $(SERVER_LIBS)
