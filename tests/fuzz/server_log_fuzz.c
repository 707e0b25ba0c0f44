/*
 * The log commands, on several sessions of a store with little memory.
 *
 * Some lines are events: `+X` lets time pass, `@X` changes the session, `.` ends it, `!` turns a connection
 * away, and `*X` floods the logs. Others go to the session, where ^ stands for the first 15 digits of a
 * number, and $ for the epoch of the latest body.
 */
#include <inttypes.h>
#include <stdio.h>

#include "server/store/log_state.h"
#include "server_session.h"

#define SESSIONS 3
#define FLOODS_MAX 2

static struct session sessions[SESSIONS];

static void send_line(struct session *session, const uint8_t *line, size_t length)
{
    for (size_t index = 0; index < length; index++) {
        char digits[17] = "000000000000000";
        if (line[index] == '$')
            snprintf(digits, sizeof digits, "%016" PRIx64, session->client->last_log.epoch);
        if (line[index] == '$' || line[index] == '^')
            buffer_append(&session->input, digits, strlen(digits));
        else
            buffer_append(&session->input, line + index, 1);
    }
    add_input(session, (const uint8_t *)"\r\n", 2);
    for (enum session_status status = SESSION_YIELDED; status == SESSION_YIELDED;) {
        status = session_run(session);
        read_replies(session, 4096);
    }
}

static void flood(struct session *session, uint8_t kind)
{
    static const char note[LOG_NOTE_MAX];
    for (uint64_t number = 0; number < 5U * kind; number++) {
        struct store_key key = {kind & 1 ? (const char *)&number : "n", kind & 1 ? sizeof number : 1, false};
        struct log_write write = {kind & 2 ? number : 1, number, note, kind & 4 ? 700 : 0, .has_id = true};
        (kind & 8 ? logs_announce : logs_tick)(session->client, key, &session->writer, &write);
    }
}

/* Once all have hung up and every timer has fired, nothing is open or pinned. */
static void end_all(struct store_client *client)
{
    for (size_t index = 0; index < SESSIONS; index++)
        session_destroy(&sessions[index]);
    store_set_time(client, client->now_ms + LOG_LINGER_MS + LOG_REPEAT_MS, 1800000000);
    logs_maintain(client);
    const struct logs *logs = client->store->logs;
    assert(logs->pinned_size == 0 && logs->overfull_until_ms == 0 && logs->used <= log_memory_limit(logs));
    for (const struct log *log = TAILQ_FIRST(&logs->all_logs); log; log = TAILQ_NEXT(log, in_all))
        assert(log->pins == 0 && log->announced_count == 0);
    store_destroy(client->store);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length)
{
    settings.store.page_count = 1;
    struct service service = {.settings = &settings, .store = store_create(&settings.store)};
    struct store_client *client = store_client(service.store, 0);
    store_set_time(client, 0, 1800000000);
    for (size_t index = 0; index < SESSIONS; index++)
        session_init(&sessions[index], &service, client);

    struct session *session = sessions;
    unsigned floods = 0;
    for (size_t offset = 0, size; offset < length; offset += size + 1) {
        const uint8_t *line = data + offset;
        const uint8_t *end = memchr(line, '\n', length - offset);
        size = end ? (size_t)(end - line) : length - offset;
        uint8_t argument = size > 1 ? line[1] : 0;
        if (*line == '+') {
            store_set_time(client, client->now_ms + (uint64_t)argument * argument * 4, 1800000000);
        } else if (*line == '@') {
            session = &sessions[argument % SESSIONS];
        } else if (*line == '.') {
            session_destroy(session);
            session_init(session, &service, client);
        } else if (*line == '!') {
            logs_turn_away(client);
        } else if (*line == '*' && floods++ < FLOODS_MAX) {
            flood(session, argument);
        } else {
            send_line(session, line, size);
        }
    }
    end_all(client);
    return 0;
}
