/* A posting gives the place of a greeting in the feed, plus one, and the time that it was last confirmed. */
#include "mysqlnd/greetings.h"

/* Both as for the answers in statement/instances.c, so that one login a second serves for both. */
#define GREETING_LIFE SC_SECOND
#define LONGEST_EXTENDED (3 * SC_SECOND / 2)

#define SETTLING_TIME (60 * SC_SECOND)

typedef struct {
    sc_digest login;
    sc_moment settles;
    sc_greeting greeting;
} memory;

static uint64_t key_of(const sc_digest *login)
{
    uint64_t key;
    memcpy(&key, login->bytes, sizeof(key));
    return key;
}

/* Gives zeros if there is none. */
static sc_posting find(sc_board *board, const sc_digest *login, memory *found)
{
    sc_posting posted = sc_board_read(board, key_of(login));
    sc_buffer text = {0};
    bool is_read = sc_feed_redeem(sc_board_feed(board, SC_BOARD_GREETINGS), posted.number, &text) &&
                   text.length == sizeof(*found);
    if (is_read) {
        memcpy(found, text.data, sizeof(*found));
    }
    sc_buffer_free(&text);
    return is_read && memcmp(&found->login, login, sizeof(*login)) == 0 ? posted : (sc_posting){0};
}

sc_greeting_age sc_greetings_recall(sc_board *board, const sc_digest *login, sc_greeting *greeting)
{
    memory found;
    sc_posting posted = find(board, login, &found);
    sc_moment now = sc_now();
    if (posted.number == 0 || now < found.settles) {
        return SC_GREETING_UNKNOWN;
    }
    *greeting = found.greeting;
    if (now - posted.time < GREETING_LIFE) {
        return SC_GREETING_RECENT;
    }
    if (now - posted.time < LONGEST_EXTENDED) {
        sc_greetings_extend(board, login); /* the other workers go on meanwhile */
    }
    return SC_GREETING_OLD;
}

void sc_greetings_remember(sc_board *board, const sc_digest *login, const sc_greeting *greeting)
{
    memory found;
    uint64_t number = find(board, login, &found).number;
    sc_moment now = sc_now();
    if (number == 0 || memcmp(&found.greeting, greeting, sizeof(*greeting)) != 0) {
        memory made = {*login, number == 0 ? 0 : now + SETTLING_TIME, *greeting};
        number = sc_feed_deposit(sc_board_feed(board, SC_BOARD_GREETINGS),
                                 (sc_text){(const char *)&made, sizeof(made)});
    }
    sc_board_post(board, key_of(login), (sc_posting){number, now});
}

void sc_greetings_forget(sc_board *board, const sc_digest *login)
{
    if (sc_board_read(board, key_of(login)).number != 0) {
        sc_board_post(board, key_of(login), (sc_posting){0});
    }
}

void sc_greetings_extend(sc_board *board, const sc_digest *login)
{
    uint64_t number = sc_board_read(board, key_of(login)).number;
    if (number != 0) {
        sc_board_post(board, key_of(login), (sc_posting){number, sc_now()});
    }
}
