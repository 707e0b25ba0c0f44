#include "lib/link/instance.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "lib/link/profile.h"
#include "lib/sql/words.h"

/* Above its counter, UUID_SHORT() has the second in which the server started. Nothing else tells that without
 * a table. */
/* clang-format off */
#define QUESTION SC_VARIABLES( \
    SC_DECIDING_VARIABLES("@@GLOBAL.") SC_VARIABLE("@@GLOBAL.sql_mode") SC_VARIABLE("@@init_connect") \
    SC_VARIABLE("@@hostname") SC_NUMERIC_VARIABLE("@@port") SC_VARIABLE("@@datadir") \
    SC_VARIABLE(SC_EITHER(SC_ON_MYSQL("50700", "@@server_uuid"))) \
    SC_NUMERIC_VARIABLE("@@server_id") SC_NUMERIC_VARIABLE("UUID_SHORT() >> 24") \
    SC_NUMERIC_VARIABLE("@@read_only") \
    SC_NUMERIC_VARIABLE("0 /*!50600 OR @@innodb_read_only */" \
        " /*M! OR (LENGTH(@@gtid_slave_pos) > 0 AND @@gtid_slave_pos = @@gtid_current_pos) */") \
    SC_VARIABLE("@@socket") \
    SC_VARIABLE(SC_EITHER(" /*M!100303 WHEN 1 THEN @@bind_address */" SC_ON_MYSQL("50700", "@@bind_address"))) \
    SC_VARIABLE("USER()") SC_NUMERIC_VARIABLE("CONNECTION_ID()"))
/* clang-format on */

enum {
    VERSION,
    SQL_MODE = VERSION + SC_DECIDING_VARIABLE_COUNT + 1,
    INIT_CONNECT,
    HOST,
    PORT,
    FOLDER,
    UUID,
    SERVER_ID,
    START, /* this one and all before it are hashed */
    READ_ONLY,
    ONLY_REPLICATES,
    SOCKET,
    BOUND_TO,
    LOGIN,
    CONNECTION,
    ANSWERS,
};

static bool is_off(sc_text value)
{
    return sc_text_equal(value, SC_TEXT("0")) || sc_text_equal(value, SC_TEXT("OFF"));
}

/* A tunnel's far end sees a local client, and hosts from one image may have one name. So both must fit. */
static bool is_on_this_host(const sc_text *answers)
{
    const char *at = memrchr(answers[LOGIN].data, '@', answers[LOGIN].length);
    if (at == NULL) {
        return false;
    }
    sc_text client = {at + 1, (size_t)(answers[LOGIN].data + answers[LOGIN].length - at - 1)};
    char host[HOST_NAME_MAX + 1] = "";
    (void)gethostname(host, sizeof(host) - 1);
    return sc_text_equal(answers[HOST], sc_text_of(host)) &&
           (sc_text_equal(client, SC_TEXT("localhost")) || sc_text_equal(client, SC_TEXT("127.0.0.1")) ||
            sc_text_equal(client, SC_TEXT("::1")));
}

/* A proxy greets its clients with numbers of its own. */
static bool is_direct(const sc_database *database, const sc_text *answers)
{
    uint64_t id;
    return sc_text_to_number(answers[CONNECTION], &id) && id == database->connection_id(database->link);
}

static bool find_file(sc_text path, struct stat *status)
{
    char *name = sc_text_copy(path);
    bool is_found = name[0] == '/' && stat(name, status) == 0;
    free(name);
    return is_found;
}

/* Of a server on this host. One that is bound to another address leaves its port on 127.0.0.1 to anyone. A
 * socket goes by several paths, as under /run and /var/run. */
static bool listens_at(sc_text address, const sc_text *answers)
{
    if (sc_text_take_start(&address, SC_TEXT("127.0.0.1:")) ||
        sc_text_take_start(&address, SC_TEXT("tcp://127.0.0.1:"))) {
        sc_text bound = answers[BOUND_TO];
        return sc_text_equal(address, answers[PORT]) &&
               (bound.length == 0 || sc_is_one_of(bound, "* 0.0.0.0 127.0.0.1"));
    }
    sc_text_take_start(&address, SC_TEXT("unix://"));
    struct stat dialed;
    struct stat own;
    return find_file(address, &dialed) && find_file(answers[SOCKET], &own) && dialed.st_dev == own.st_dev &&
           dialed.st_ino == own.st_ino;
}

static sc_instance route_of(const sc_database *database, sc_text address, const sc_text *answers)
{
    sc_instance route = (is_on_this_host(answers) ? 0 : SC_INSTANCE_ELSEWHERE) |
                        (is_direct(database, answers) ? 0 : SC_INSTANCE_PROXIED);
    return route == 0 && listens_at(address, answers) ? SC_INSTANCE_OWNS_ADDRESS : route;
}

static sc_instance instance_of(const sc_database *database, sc_text address, const sc_text *answers)
{
    uint64_t hash = 0;
    for (size_t i = VERSION; i <= START; i++) {
        hash = XXH3_64bits_withSeed(answers[i].data, answers[i].length, hash);
    }
    bool is_replica = !is_off(answers[READ_ONLY]) || !is_off(answers[ONLY_REPLICATES]);
    return sc_instance_id(hash) | (is_replica ? SC_INSTANCE_REPLICA : 0) |
           route_of(database, address, answers) |
           (answers[INIT_CONNECT].length > 0 ? SC_INSTANCE_RUNS_INIT : 0);
}

sc_instance sc_instance_ask(const sc_database *database, sc_text address)
{
    sc_buffer storage = {0};
    sc_text answers[ANSWERS];
    sc_variables_status status = sc_variables_read(database, QUESTION, &storage, answers, ANSWERS);
    sc_instance instance = status == SC_VARIABLES_READ             ? instance_of(database, address, answers)
                           : status == SC_VARIABLES_NOT_UNDERSTOOD ? SC_INSTANCE_FOREIGN
                                                                   : 0;
    sc_buffer_free(&storage);
    return instance;
}
