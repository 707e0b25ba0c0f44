#include "lib/cache/ingredients.h"

#include "lib/base/digest.h"
#include "lib/base/memory.h"
#include "lib/cache/packing.h"

sc_ingredient_fingerprint sc_ingredient_fingerprint_of(const sc_seal *seal, const sc_entry *entry)
{
    sc_buffer count = {0};
    sc_buffer_put_number(&count, entry->found_rows);
    sc_text parts[] = {sc_seal_key(seal), sc_buffer_text(&count), entry->result};
    sc_digest digest = sc_digest_of(NULL, parts, SC_COUNT(parts));
    sc_buffer_free(&count);
    sc_ingredient_fingerprint fingerprint;
    memcpy(fingerprint.bytes, digest.bytes, sizeof(fingerprint.bytes));
    return fingerprint;
}

void sc_ingredient_rest_on(sc_ingredient *ingredient, sc_basis basis)
{
    sc_basis_take(&basis, SC_COMMON_CLOCKS);
    ingredient->tables = basis;
}

static void put(const sc_ingredient *ingredient, sc_moment origin, sc_buffer *out)
{
    for (size_t i = 0; i < sizeof(ingredient->hash); i++) {
        sc_buffer_append_byte(out, (char)(ingredient->hash >> 8 * i));
    }
    sc_buffer_append(out, ingredient->fingerprint.bytes, sizeof(ingredient->fingerprint.bytes));
    sc_buffer_put_field(out, ingredient->key);
    sc_buffer_put_number(out, ingredient->ttl);
    sc_buffer_put_number(out, (uint64_t)((ingredient->expires - origin) / SC_MILLISECOND));
    sc_buffer_put_field(out, ingredient->tables.clocks);
    sc_buffer_put_field(out, ingredient->tables.uses);
    sc_buffer_put_field(out, ingredient->tables.tokens);
}

bool sc_ingredient_reader_next(sc_ingredient_reader *reader, sc_ingredient *ingredient)
{
    sc_reader *rest = &reader->rest;
    if (rest->rest.length == 0) {
        return false;
    }
    *ingredient = (sc_ingredient){.hash = sc_reader_fixed(rest, sizeof(ingredient->hash))};
    sc_text fingerprint = sc_reader_bytes(rest, sizeof(ingredient->fingerprint.bytes));
    memcpy(ingredient->fingerprint.bytes, fingerprint.data, fingerprint.length);
    ingredient->key = sc_reader_field(rest);
    uint64_t ttl = sc_reader_number(rest);
    uint64_t milliseconds = sc_reader_number(rest);
    ingredient->tables.clocks = sc_reader_field(rest);
    ingredient->tables.uses = sc_reader_field(rest);
    ingredient->tables.tokens = sc_reader_field(rest);
    rest->failed |= ttl > SC_LONGEST_TTL || milliseconds / 1000 > 2 * (uint64_t)SC_LONGEST_TTL ||
                    (ingredient->key.length != 0 && ingredient->key.length != SC_SEAL_KEY_SIZE);
    if (rest->failed) {
        return false;
    }
    ingredient->ttl = (uint32_t)ttl;
    ingredient->expires = reader->origin + (sc_moment)milliseconds * SC_MILLISECOND;
    return true;
}

sc_ingredient_reader sc_ingredient_reader_open(const sc_entry *memo, sc_text list)
{
    sc_ingredient_reader reader = {.origin = memo->expires - memo->margin};
    reader.rest.failed = !sc_unpack(list, SC_LARGEST_INGREDIENTS, &reader.unpacked, &reader.rest.rest);
    return reader;
}

void sc_ingredient_reader_close(sc_ingredient_reader *reader)
{
    sc_buffer_free(&reader->unpacked);
}

static void limit(sc_ingredients *ingredients, sc_moment expires)
{
    ingredients->expires =
        ingredients->has_expiry && ingredients->expires < expires ? ingredients->expires : expires;
    ingredients->has_expiry = true;
}

/* Until the first to expire is known, each is kept with its own moment before it. */
void sc_ingredients_add(sc_ingredients *ingredients, const sc_ingredient *ingredient)
{
    sc_text hash = {(const char *)&ingredient->hash, sizeof(ingredient->hash)};
    if (ingredients->is_rechecking) {
        sc_map_put(&ingredients->only_rechecked, hash, ingredients);
    } else if (ingredients->only_rechecked.count > 0) {
        sc_map_remove(&ingredients->only_rechecked, hash);
    }
    struct {
        sc_ingredient_fingerprint fingerprint;
        uint32_t ttl;
    } read = {ingredient->fingerprint, ingredient->ttl};
    sc_text name = {(const char *)&read, sizeof(read)};
    if (sc_map_get(&ingredients->listed, name) != NULL) {
        return;
    }
    limit(ingredients, ingredient->expires);
    if (!ingredients->is_partial) {
        sc_map_put(&ingredients->listed, name, ingredients);
        sc_buffer_append(&ingredients->bytes, &ingredient->expires, sizeof(ingredient->expires));
        put(ingredient, ingredient->expires, &ingredients->bytes);
        ingredients->is_partial = ingredients->bytes.length > SC_LARGEST_INGREDIENTS;
    }
}

void sc_ingredients_add_list(sc_ingredients *ingredients, const sc_entry *memo, sc_text list, bool with_keys)
{
    sc_ingredient_reader reader = sc_ingredient_reader_open(memo, list);
    for (sc_ingredient ingredient; sc_ingredient_reader_next(&reader, &ingredient);) {
        ingredient.key.length = with_keys ? ingredient.key.length : 0;
        sc_ingredients_add(ingredients, &ingredient);
    }
    if (reader.rest.failed) {
        ingredients->is_partial = true;
        limit(ingredients, reader.origin);
    }
    sc_ingredient_reader_close(&reader);
}

void sc_ingredients_write(const sc_ingredients *ingredients, sc_entry *memo, sc_buffer *list)
{
    sc_moment first = ingredients->has_expiry && ingredients->expires < memo->expires ? ingredients->expires
                                                                                      : memo->expires;
    bool has_list = !ingredients->is_partial && ingredients->only_rechecked.count == 0;
    sc_buffer plain = {0};
    sc_ingredient_reader reader = {.rest = {.rest = sc_buffer_text(&ingredients->bytes)}};
    for (sc_ingredient ingredient; has_list && reader.rest.rest.length > 0;) {
        memcpy(&reader.origin, sc_reader_bytes(&reader.rest, sizeof(reader.origin)).data,
               sizeof(reader.origin));
        if (sc_ingredient_reader_next(&reader, &ingredient)) {
            put(&ingredient, first, &plain);
        }
    }
    sc_buffer_clear(list);
    if (has_list) {
        sc_pack(sc_buffer_text(&plain), list);
    }
    sc_buffer_free(&plain);
    memo->ingredients = sc_buffer_text(list);
    memo->margin = memo->expires - first;
}

void sc_ingredients_free(sc_ingredients *ingredients)
{
    sc_buffer_free(&ingredients->bytes);
    sc_map_free(&ingredients->listed, NULL);
    sc_map_free(&ingredients->only_rechecked, NULL);
    *ingredients = (sc_ingredients){0};
}
