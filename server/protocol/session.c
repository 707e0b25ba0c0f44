/* Drives the steps of a conversation. See session.h. */
#include "session.h"

#include "binary.h"
#include "text.h"

/* With passwords there is only the text protocol, as in memcached. */
static enum session_status choose_protocol(struct session *session)
{
    if (!session_has(session, 1))
        return SESSION_NEEDS_INPUT;
    bool binary = (uint8_t)*buffer_head(&session->input) == BINARY_REQUEST_MAGIC;
    session->step = binary && session->authenticated ? binary_step : text_step;
    return session->step(session);
}

void session_init(struct session *session, struct service *service, struct store_client *client)
{
    *session = (struct session){
        .service = service,
        .client = client,
        .step = choose_protocol,
        .authenticated = service->credentials == NULL,
    };
}

void session_destroy(struct session *session)
{
    logs_end_writer(session->client, &session->writer);
    ties_end(session->client, session->ties);
    buffer_free(&session->input);
    output_discard(&session->output, session->client);
}

static bool skip_input(struct session *session)
{
    size_t available = buffer_length(&session->input);
    size_t length = available < session->to_skip ? available : session->to_skip;
    buffer_consume(&session->input, length);
    session->to_skip -= length;
    return session->to_skip == 0;
}

enum session_status session_run(struct session *session)
{
    for (unsigned steps = 0; steps < session->service->settings->requests_per_turn; steps++) {
        if ((session->to_skip > 0 && !skip_input(session)) || !session_has(session, session->needed))
            return SESSION_NEEDS_INPUT;
        if (output_is_full(&session->output))
            return SESSION_YIELDED;
        session->needed = 0;
        enum session_status status = session->step(session);
        if (status != SESSION_READY)
            return status;
    }
    session_count(session, COUNTER_conn_yields);
    return SESSION_YIELDED;
}
