#include "lib/link/link.h"

#include <unistd.h>
#include <xxhash.h>

#include "lib/link/deferred.h"
#include "lib/link/diagnostics.h"
#include "lib/link/settings.h"

static bool run_as_it_stands(void *self, sc_text sql, sc_row_visitor visit, void *context)
{
    sc_link *link = self;
    sc_link_listener listener = link->listener;
    sc_diagnostics_give_way(link);
    sc_moment started = sc_pool_now(listener.pool);
    bool succeeded = sc_link_collect(link) && link->door.query(link->door.link, sql, visit, context);
    listener.ran(listener.context, link, sql, succeeded, sc_pool_now(listener.pool) - started);
    return succeeded;
}

static bool run_own(void *self, sc_text sql, sc_row_visitor visit, void *context)
{
    return sc_link_catch_up(self, SC_FOR_OWN) && run_as_it_stands(self, sql, visit, context);
}

static uint64_t connection_id(void *self)
{
    const sc_database *door = &((const sc_link *)self)->door;
    return door->connection_id(door->link);
}

static unsigned error_number(void *self)
{
    const sc_database *door = &((const sc_link *)self)->door;
    return door->error_number != NULL ? door->error_number(door->link) : 0;
}

static void pass_error_on(void *self, bool is_quick)
{
    const sc_database *door = &((const sc_link *)self)->door;
    if (door->pass_error_on != NULL) {
        door->pass_error_on(door->link, is_quick);
    }
}

void sc_link_start(sc_link *link, const sc_origin *origin, const sc_digest *secret, sc_database door,
                   sc_link_listener listener)
{
    *link = (sc_link){
        .database = {.query = run_own,
                     .link = link,
                     .pass_error_on = pass_error_on,
                     .error_number = error_number},
        .door = door,
        .connect = origin->connect,
        .listener = listener,
        .login = sc_digest_of(secret, (sc_text[]){origin->address, origin->user, origin->password}, 3),
        .login_is_secret = secret != NULL || origin->password.length > 0,
        .address = XXH3_64bits(origin->address.data, origin->address.length),
        .password = XXH3_64bits(origin->password.data, origin->password.length),
        .logged_in = origin->logged_in,
        .process = getpid(),
        .is_reused = origin->is_reused,
        .is_compressed = origin->is_compressed,
        .is_atypical = origin->may_keep_role};
    sc_buffer_assign(&link->address_text, origin->address);
    sc_buffer_put_field(&link->origin, origin->charset);
    sc_buffer_append_text(&link->origin, origin->options);
    sc_link_use(link, origin->schema);
}

void sc_link_free(sc_link *link)
{
    sc_buffer_free(&link->address_text);
    sc_buffer_free(&link->origin);
    sc_buffer_free(&link->named_schema);
    sc_buffer_free(&link->variables);
    sc_buffer_free(&link->schema);
    sc_buffer_free(&link->texts);
    sc_temporaries_free(&link->temporaries);
    sc_deferred_free(&link->deferred);
    sc_buffer_free(&link->unsent);
    sc_buffer_free(&link->ill_formed);
    sc_buffer_free(&link->sql);
    sc_buffer_free(&link->count_table);
}

sc_instance sc_link_ask_instance(sc_link *link)
{
    return sc_instance_ask(&(sc_database){.query = run_as_it_stands,
                                          .link = link,
                                          .error_number = error_number,
                                          .connection_id = connection_id},
                           sc_buffer_text(&link->address_text));
}

bool sc_link_connect(sc_link *link, bool is_optional)
{
    if (link->connect == NULL) {
        return true;
    }
    sc_moment started = sc_pool_now(link->listener.pool);
    bool is_connected = link->connect(link->door.link, is_optional);
    link->login_time += sc_pool_now(link->listener.pool) - started;
    return is_connected;
}

void sc_link_note_login(sc_link *link, sc_moment logged_in)
{
    link->connect = NULL;
    link->logged_in = logged_in;
}
