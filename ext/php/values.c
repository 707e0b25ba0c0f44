#include "php/values.h"

#include <endian.h>
#include <ext/standard/basic_functions.h>
#include <ext/standard/php_var.h>
#include <xxhash.h>
#include <zend_exceptions.h>
#include <zend_smart_str.h>

#include "lib/base/reader.h"
#include "lib/cache/packing.h"
#include "lib/memcached/request.h"
#include "php/module.h"

enum {
    TYPE_NULL = 'n',
    TYPE_FALSE = 'f',
    TYPE_TRUE = 't',
    TYPE_FLOAT = 'd',
    TYPE_STRING = 's',
    TYPE_SERIALIZED = 'p',
};

static uint32_t checksum(char type, sc_text packed)
{
    return (uint32_t)XXH3_64bits_withSeed(packed.data, packed.length, (unsigned char)type);
}

static zend_string *seal(char type, sc_text payload, sc_buffer *scratch)
{
    if (payload.length > SC_LARGEST_VALUE) {
        return NULL;
    }
    sc_buffer_clear(scratch);
    sc_pack(payload, scratch);
    uint32_t sum = htole32(checksum(type, sc_buffer_text(scratch)));
    return zend_string_concat3(&type, 1, (const char *)&sum, sizeof(sum), scratch->data, scratch->length);
}

/* serialize() rounds floats to serialize_precision, which some sites lower. The lock keeps a call from inside
 * a Serializable's method from sharing back-references with the serialize() around it. */
static void serialize_exactly(zval *value, smart_str *out)
{
    zend_long precision = PG(serialize_precision);
    BG(serialize_lock)++;
    php_serialize_data_t state = php_var_serialize_init();
    PG(serialize_precision) = -1;
    zend_try
    {
        php_var_serialize(out, value, &state);
    }
    zend_catch
    {
        PG(serialize_precision) = precision;
        zend_bailout();
    }
    zend_end_try();
    PG(serialize_precision) = precision;
    php_var_serialize_destroy(state);
    BG(serialize_lock)--;
}

static zend_string *encode_serialized(zval *value, sc_buffer *scratch)
{
    smart_str serialized = {0};
    serialize_exactly(value, &serialized);
    zend_string *bytes =
        EG(exception) == NULL ? seal(TYPE_SERIALIZED, sc_php_text(serialized.s), scratch) : NULL;
    smart_str_free(&serialized);
    return bytes;
}

static zend_string *encode_float(double number, sc_buffer *scratch)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof(bits));
    bits = htole64(bits);
    return seal(TYPE_FLOAT, (sc_text){(const char *)&bits, sizeof(bits)}, scratch);
}

zend_string *sc_value_encode(zval *value, sc_buffer *scratch)
{
    ZVAL_DEREF(value);
    switch (Z_TYPE_P(value)) {
    case IS_NULL:
        return seal(TYPE_NULL, SC_TEXT(""), scratch);
    case IS_FALSE:
        return seal(TYPE_FALSE, SC_TEXT(""), scratch);
    case IS_TRUE:
        return seal(TYPE_TRUE, SC_TEXT(""), scratch);
    case IS_LONG:
        return zend_u64_to_str((uint64_t)Z_LVAL_P(value));
    case IS_DOUBLE:
        return encode_float(Z_DVAL_P(value), scratch);
    case IS_STRING:
        return seal(TYPE_STRING, sc_php_text(Z_STR_P(value)), scratch);
    case IS_RESOURCE:
        zend_throw_exception(sc_argument_exception, "A resource cannot be cached", 0);
        return NULL;
    default:
        return encode_serialized(value, scratch);
    }
}

static void decode_float(sc_text payload, zval *value)
{
    sc_reader reader = {.rest = payload};
    uint64_t bits = sc_reader_fixed(&reader, sizeof(bits));
    double number = 0;
    memcpy(&number, &bits, sizeof(number));
    if (!reader.failed) {
        ZVAL_DOUBLE(value, number);
    }
}

static void decode_payload(char type, sc_text payload, zval *value)
{
    switch (type) {
    case TYPE_NULL:
        ZVAL_NULL(value);
        break;
    case TYPE_FALSE:
    case TYPE_TRUE:
        ZVAL_BOOL(value, type == TYPE_TRUE);
        break;
    case TYPE_FLOAT:
        decode_float(payload, value);
        break;
    case TYPE_STRING:
    case TYPE_SERIALIZED:
        ZVAL_STRINGL_FAST(value, payload.data, payload.length);
        break;
    default:
        break;
    }
}

bool sc_value_decode(sc_text bytes, sc_buffer *scratch, sc_dormant_value *dormant)
{
    /* memcached pads a number with spaces when it gets shorter. */
    uint64_t number = 0;
    dormant->is_serialized = false;
    if (sc_text_to_number(sc_text_trim(bytes), &number)) {
        ZVAL_LONG(&dormant->value, (zend_long)number);
        return true;
    }
    sc_reader reader = {.rest = bytes};
    char type = (char)sc_reader_fixed(&reader, 1);
    uint64_t sum = sc_reader_fixed(&reader, sizeof(uint32_t));
    sc_text payload;
    ZVAL_UNDEF(&dormant->value);
    sc_buffer_clear(scratch);
    if (!reader.failed && sum == checksum(type, reader.rest) &&
        sc_unpack(reader.rest, SC_LARGEST_VALUE, scratch, &payload)) {
        decode_payload(type, payload, &dormant->value);
        dormant->is_serialized = type == TYPE_SERIALIZED;
    }
    return !Z_ISUNDEF(dormant->value);
}

static void unserialize(const zend_string *serialized, zval *result)
{
    const unsigned char *cursor = (const unsigned char *)ZSTR_VAL(serialized);
    zval restored;
    ZVAL_UNDEF(&restored);
    BG(serialize_lock)++;
    php_unserialize_data_t state = php_var_unserialize_init();
    bool complete = php_var_unserialize(&restored, &cursor, cursor + ZSTR_LEN(serialized), &state);
    php_var_unserialize_destroy(state); /* this is what calls __wakeup() and __unserialize() */
    BG(serialize_lock)--;
    if (complete) {
        ZVAL_COPY_DEREF(result, &restored);
    }
    zval_ptr_dtor(&restored);
}

bool sc_value_wake(sc_dormant_value *dormant, zval *result)
{
    zval value;
    ZVAL_COPY_VALUE(&value, &dormant->value);
    ZVAL_UNDEF(&dormant->value);
    if (!Z_ISUNDEF(value) && dormant->is_serialized) {
        zend_string *serialized = Z_STR(value);
        ZVAL_UNDEF(&value);
        unserialize(serialized, &value);
        zend_string_release(serialized);
    }
    if (Z_ISUNDEF(value) || EG(exception) != NULL) {
        zval_ptr_dtor(&value);
        return false;
    }
    ZVAL_COPY_VALUE(result, &value);
    return true;
}
