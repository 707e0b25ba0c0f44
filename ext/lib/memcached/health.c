#include "lib/memcached/health.h"

static const sc_moment FIRST_BACK_OFF = SC_SECOND;
static const sc_moment LATER_BACK_OFF = 2 * SC_SECOND;

static sc_moment now(const sc_health *health)
{
    return sc_transport_now(health->transport);
}

void sc_health_init(sc_health *health, const sc_transport *transport, sc_text server)
{
    sc_silence *shared = transport->silences != NULL ? sc_silences_find(transport->silences, server) : NULL;
    *health = (sc_health){.transport = transport, .silence = shared != NULL ? shared : &health->unshared};
}

bool sc_health_has_just_failed(const sc_health *health)
{
    return health->troubled && now(health) < health->backed_off_until;
}

bool sc_health_is_backed_off(const sc_health *health)
{
    return sc_health_has_just_failed(health) ||
           (health->silence->until != 0 && sc_silence_holds(health->silence, now(health), health->trial));
}

bool sc_health_admit(sc_health *health, sc_moment timeout)
{
    if (sc_health_is_backed_off(health)) {
        return false;
    }
    if (health->silence->until == 0) {
        return true;
    }
    sc_moment trial = sc_silence_claim_trial(health->silence, now(health), 2 * timeout);
    health->trial = trial != 0 ? trial : health->trial;
    return !sc_health_is_backed_off(health);
}

bool sc_health_claim_probe(sc_health *health)
{
    sc_moment until = health->silence->until;
    return until != 0 && until != health->trial && !sc_health_has_just_failed(health) &&
           sc_silence_claim_probe(health->silence, now(health));
}

bool sc_health_note_probe(sc_health *health, bool is_answered)
{
    if (!is_answered && !health->silence->is_unreachable) {
        return false;
    }
    sc_silence_cut_short(health->silence, now(health));
    return true;
}

bool sc_health_note_failure(sc_health *health, sc_failure_kind kind)
{
    if (kind != SC_FAILURE_PROMPT) {
        health->silence->is_unreachable = kind == SC_FAILURE_NO_CONNECTION;
        sc_silence_prolong(health->silence, now(health), health->trial);
    } else if (health->silence->until == health->trial) {
        sc_silence_end(health->silence); /* it fails at once now, which each worker can find out for free */
    }
    /* If urgent requests prolonged a back-off, a busy writer would never look the name up again. */
    if (sc_health_has_just_failed(health)) {
        return false;
    }
    bool is_news = !health->troubled;
    health->backed_off_until = now(health) + (is_news ? FIRST_BACK_OFF : LATER_BACK_OFF);
    health->troubled = true;
    return is_news;
}

bool sc_health_note_success(sc_health *health)
{
    sc_silence_end(health->silence);
    bool is_news = health->troubled && !sc_health_has_just_failed(health);
    health->troubled = health->troubled && !is_news;
    return is_news;
}
