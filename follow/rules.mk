FOLLOW_SOURCES := $(filter-out follow/main.c,$(wildcard follow/*.c)) ext/mysql/login.c
FOLLOW_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libmariadb libzstd zlib))
FOLLOW_LIBS := $(shell pkg-config --libs libmariadb libzstd zlib)

PROGRAMS += $(BUILD)/selectcache-follow

$(BUILD)/%/ext/mysql/login.o: CPPFLAGS += $(FOLLOW_CFLAGS)

$(BUILD)/selectcache-follow: $(call objects,release,follow/main.c $(FOLLOW_SOURCES)) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(FOLLOW_LIBS) $(LIBRARY_LIBS) -pthread
