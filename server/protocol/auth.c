/*
 * A client logs in with a `set` of any key whose value is "user password". Until then nothing else is served.
 *
 * Only digests of those values are kept, and all of them are compared in constant time, so the delay of a
 * refusal tells nothing about users or passwords. White space around a password is no part of it, in the file
 * or in a login.
 */
#include "auth.h"

#include <ctype.h>
#include <sodium.h>
#include <stdlib.h>

#include "text.h"

#define LOGIN_MAX_LENGTH 4096
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DIGEST_SIZE crypto_generichash_BYTES

struct credentials {
    struct buffer digests;
};

static struct token trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    return (struct token){start, (size_t)(end - start)};
}

static void digest_login(unsigned char digest[DIGEST_SIZE], struct token user, struct token password)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, DIGEST_SIZE);
    crypto_generichash_update(&state, (const unsigned char *)user.bytes, user.length);
    crypto_generichash_update(&state, (const unsigned char *)" ", 1);
    crypto_generichash_update(&state, (const unsigned char *)password.bytes, password.length);
    crypto_generichash_final(&state, digest, DIGEST_SIZE);
}

static const char *add_line(struct credentials *credentials, const char *line)
{
    const char *end = line + strlen(line);
    const char *colon = strchr(line, ':');
    struct token content = trimmed(line, end);
    if (content.length == 0 || strchr("#;", content.bytes[0]))
        return NULL;
    struct token user = trimmed(line, colon ? colon : line);
    struct token password = trimmed(colon ? colon + 1 : end, end);
    if (user.length == 0 || password.length == 0 || memchr(user.bytes, ' ', user.length))
        return "it must be user:password, with no space in the user's name";
    if (strstr(line, " #") || strstr(line, "\t#"))
        return "a comment needs a line of its own, and a password no space before #";
    if (memchr(password.bytes, '\r', password.length))
        return "it must end with LF or CRLF";
    if (user.length + 1 + password.length > LOGIN_MAX_LENGTH)
        return "it is longer than 4096 bytes";

    unsigned char digest[DIGEST_SIZE];
    digest_login(digest, user, password);
    return buffer_append(&credentials->digests, digest, sizeof digest) ? NULL : "out of memory";
}

struct credentials *auth_read(FILE *file, struct auth_problem *problem)
{
    struct credentials *credentials = calloc(1, sizeof *credentials);
    *problem = (struct auth_problem){.cause = credentials ? NULL : "out of memory"};
    if (!credentials)
        return NULL;
    char *line = NULL;
    size_t capacity = 0;
    while (!problem->cause && getline(&line, &capacity, file) >= 0) {
        size_t mark = strlen(BYTE_ORDER_MARK);
        problem->line++;
        problem->cause =
            add_line(credentials, strncmp(line, BYTE_ORDER_MARK, mark) == 0 ? line + mark : line);
        sodium_memzero(line, capacity);
    }
    free(line);
    if (!problem->cause && buffer_length(&credentials->digests) == 0)
        *problem = (struct auth_problem){.cause = "it has no user:password line"};
    if (!problem->cause)
        return credentials;
    auth_free(credentials);
    return NULL;
}

void auth_free(struct credentials *credentials)
{
    if (credentials)
        buffer_free(&credentials->digests);
    free(credentials);
}

static bool is_known(const struct credentials *credentials, const char *login, size_t length)
{
    unsigned char digest[DIGEST_SIZE];
    const char *space = memchr(login, ' ', length);
    digest_login(digest, trimmed(login, space), trimmed(space, login + length));
    bool known = false;
    for (size_t offset = 0; offset < buffer_length(&credentials->digests); offset += sizeof digest)
        known |= sodium_memcmp(buffer_head(&credentials->digests) + offset, digest, sizeof digest) == 0;
    return known;
}

enum session_status auth_command(struct session *session, struct command *command)
{
    uint64_t length;
    if (command->word_count < 5 || !token_is(command->words[0], "set"))
        return text_reply(session, "CLIENT_ERROR unauthenticated");
    if (!token_to_unsigned(command->words[4], LOGIN_MAX_LENGTH, &length))
        return text_reply(session, TEXT_BAD_FORMAT);
    if (!session_has(session, command->length + length + 2))
        return SESSION_NEEDS_INPUT;

    const char *login = command->line.bytes + command->length;
    command->length += length + 2;
    if (memcmp(login + length, "\r\n", 2) != 0)
        return text_reply(session, "CLIENT_ERROR bad command line termination");
    if (!memchr(login, ' ', length))
        return text_reply(session, "CLIENT_ERROR bad authentication token format");

    session_count(session, COUNTER_auth_cmds);
    session->authenticated = is_known(session->service->credentials, login, length);
    if (!session->authenticated)
        session_count(session, COUNTER_auth_errors);
    return text_reply(session, session->authenticated ? "STORED" : "CLIENT_ERROR authentication failure");
}
