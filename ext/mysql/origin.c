#include "mysql/origin.h"

#include "lib/base/memory.h"

static void put_optional(sc_buffer *out, const char *string)
{
    sc_buffer_put_field(out, sc_text_of(string != NULL ? string : ""));
}

/* An account may be granted only with TLS, or only with one certificate. */
static void describe_options(const sc_login *login, sc_buffer *out)
{
    const bool switches[] = {login->tls.required, login->tls.unverified, login->multi_statements};
    sc_buffer_append_text(out, SC_TEXT("Database"));
    sc_buffer_append(out, switches, sizeof(switches));
    put_optional(out, login->tls.ca);
    put_optional(out, login->tls.certificate);
    put_optional(out, login->tls.key);
}

void sc_origin_describe(const sc_login *login, sc_buffer *out)
{
    const sc_dsn *dsn = &login->dsn;
    const char *parts[] = {dsn->host,    dsn->socket,          dsn->schema,
                           dsn->charset, sc_login_user(login), sc_login_password(login)};
    const unsigned numbers[] = {dsn->port, login->connect_timeout, login->read_timeout, login->local_infile};
    describe_options(login, out);
    sc_buffer_append(out, numbers, sizeof(numbers));
    for (size_t i = 0; i < SC_COUNT(parts); i++) {
        put_optional(out, parts[i]);
    }
}

sc_origin sc_origin_of(const sc_login *login, sc_buffer *scratch)
{
    const sc_dsn *dsn = &login->dsn;
    scratch->length = 0;
    if (sc_dsn_is_local(dsn)) {
        sc_buffer_append_text(scratch, sc_text_of(dsn->socket != NULL ? dsn->socket : dsn->host));
    } else {
        sc_buffer_printf(scratch, "%s:%u", dsn->host, dsn->port);
    }
    size_t address_length = scratch->length;
    describe_options(login, scratch);
    return (sc_origin){
        .address = {scratch->data, address_length},
        .user = sc_text_of(sc_login_user(login)),
        .password = sc_text_of(sc_login_password(login)),
        .schema = sc_text_of(dsn->schema != NULL ? dsn->schema : ""),
        .charset = sc_text_of(dsn->charset != NULL ? dsn->charset : ""),
        .options = {scratch->data + address_length, scratch->length - address_length},
    };
}
