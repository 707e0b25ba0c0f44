SERVER_SOURCES := $(filter-out server/main.c,$(wildcard server/*.c server/*/*.c))
SERVER_CFLAGS := $(shell pkg-config --cflags libevent libxxhash libsodium)
SERVER_LIBS := $(shell pkg-config --libs libevent libxxhash libsodium) -lm -pthread

PROGRAMS += $(BUILD)/selectcached

$(BUILD)/selectcached: $(call objects,release,server/main.c $(SERVER_SOURCES))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(SERVER_LIBS)
