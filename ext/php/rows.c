/* All rows of a result have the same keys, so PHP hashes them once, into a model row, and each row starts as
 * a copy of the model's bytes.
 *
 * Shared rows lie in one block of the local tier and look like opcache's constants: immutable arrays of
 * interned strings. PHP neither counts references to those nor writes to them, and it copies such an array
 * before it changes it. The strings are not marked permanent, so whatever outlives a request takes its own
 * copy.
 *
 * That is safe only while a request ends now and then, since nothing else tells when PHP is done with them.
 * In a long-lived worker the tier keeps a reference to an ordinary copy instead. */
#include "php/rows.h"

#include <endian.h>

#include "mysql/rows.h"

#define SHADOWED UINT32_MAX
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15) /* multiplying by it mixes a word into its top bits */

enum {
    RECENT_BITS = 9,
    FEWEST_ROWS_FOR_RECENT = 32,
    MEMORY_LIMIT_SHARE = 8, /* the tier's ordinary arrays may take one such part of memory_limit */
};

typedef struct {
    uint64_t word;       /* the string's bytes and length; 0 for none */
    zend_string *string; /* held by a row */
} recent_string;

typedef struct {
    HashTable *row;
    uint32_t *buckets; /* each column's place in a row; SHADOWED if a later column has its name */
} model;

static model make_model(sc_rows rows)
{
    model made = {zend_new_array(rows.column_count), safe_emalloc(rows.column_count, sizeof(uint32_t), 0)};
    zend_hash_real_init_mixed(made.row);
    for (uint32_t column = 0; column < rows.column_count; column++) {
        sc_text name = sc_reader_field(&rows.names);
        /* The application's own $row['name'] then finds its key by address. */
        zend_string *key = zend_string_init_existing_interned(name.data, name.length, false);
        zval number;
        ZVAL_LONG(&number, column);
        zend_symtable_update(made.row, key, &number);
        zend_string_release(key);
        made.buckets[column] = SHADOWED;
    }
    for (uint32_t bucket = 0; bucket < made.row->nNumUsed; bucket++) {
        made.buckets[Z_LVAL(made.row->arData[bucket].val)] = bucket;
    }
    return made;
}

static void free_model(model *used)
{
    zend_array_destroy(used->row);
    efree(used->buckets);
}

static zend_always_inline void clone_row(HashTable *row, void *data, const HashTable *from)
{
    *row = *from;
    memcpy(data, HT_GET_DATA_ADDR(from), HT_USED_SIZE(from));
    HT_SET_DATA_ADDR(row, data);
}

static zend_always_inline void set_plain(zval *value, sc_cell cell)
{
    if (cell.kind == SC_CELL_INTEGER) {
        ZVAL_LONG(value, (zend_long)cell.integer);
    } else if (cell.kind == SC_CELL_FLOAT) {
        ZVAL_DOUBLE(value, cell.real);
    } else {
        ZVAL_NULL(value);
    }
}

/* Short values, such as states and prices, tend to repeat, and one string can then serve many rows. */
static zend_always_inline void set_string(zval *value, sc_text text, const char *end, recent_string *recent)
{
    uint64_t word;
    if (recent == NULL || text.length < 2 || text.length >= sizeof(word) ||
        (size_t)(end - text.data) < sizeof(word)) {
        ZVAL_STRINGL_FAST(value, text.data, text.length);
        return;
    }
    memcpy(&word, text.data, sizeof(word));
    word = le64toh(word) << (64 - 8 * text.length) | text.length;
    recent += word * GOLDEN_RATIO >> (64 - RECENT_BITS);
    if (recent->word == word) {
        GC_ADDREF(recent->string);
    } else {
        *recent = (recent_string){word, zend_string_init(text.data, text.length, false)};
    }
    ZVAL_NEW_STR(value, recent->string);
}

static zend_always_inline HashTable *copy_row(sc_rows *rows, const model *from, recent_string *recent)
{
    const char *end = rows->cells.rest.data + rows->cells.rest.length;
    HashTable *row = emalloc(sizeof(HashTable));
    clone_row(row, emalloc(HT_SIZE(from->row)), from->row);
    Bucket *buckets = row->arData;
    for (const uint32_t *place = from->buckets, *last = place + rows->column_count; place < last; place++) {
        sc_cell cell = sc_rows_next(rows);
        if (*place == SHADOWED) {
            continue;
        }
        if (cell.kind == SC_CELL_STRING) {
            set_string(&buckets[*place].val, cell.string, end, recent);
        } else {
            set_plain(&buckets[*place].val, cell);
        }
    }
    return row;
}

/* Counts the references that this many clones of the row will hold. */
static void hold_keys(const HashTable *row, uint32_t clones)
{
    for (const Bucket *bucket = row->arData; bucket < row->arData + row->nNumUsed; bucket++) {
        if (bucket->key != NULL && !ZSTR_IS_INTERNED(bucket->key)) {
            GC_ADDREF_EX(bucket->key, clones);
        }
    }
}

static size_t memory_limit(void)
{
    return PG(memory_limit) > 0 ? (size_t)PG(memory_limit) : SIZE_MAX;
}

size_t sc_php_memory_left(void)
{
    size_t limit = memory_limit();
    size_t used = zend_memory_usage(false);
    return used < limit ? limit - used : 1;
}

static uint64_t least_copy_size(const sc_rows *rows, const model *from)
{
    size_t least_row_size = sizeof(zval) + sizeof(HashTable) + HT_SIZE(from->row);
    return MAX((uint64_t)rows->row_count * least_row_size, rows->cells.rest.length);
}

static sc_array_status copy_rows(sc_rows rows, const model *from, zval *out)
{
    /* Some builds of PHP kill a worker that goes far past the limit within one call. */
    if (least_copy_size(&rows, from) > sc_php_memory_left()) {
        return SC_ARRAY_TOO_LARGE;
    }
    recent_string *recent =
        rows.row_count >= FEWEST_ROWS_FOR_RECENT ? ecalloc(1 << RECENT_BITS, sizeof(recent_string)) : NULL;
    hold_keys(from->row, rows.row_count);
    HashTable *list = zend_new_array(rows.row_count);
    zend_hash_real_init_packed(list);
    ZEND_HASH_FILL_PACKED(list)
    {
        for (uint32_t i = 0; i < rows.row_count; i++) {
            zval row;
            ZVAL_ARR(&row, copy_row(&rows, from, recent));
            ZEND_HASH_FILL_ADD(&row);
        }
    }
    ZEND_HASH_FILL_END();
    if (recent != NULL) {
        efree(recent);
    }
    if (!sc_rows_ended_well(&rows)) {
        zend_array_destroy(list);
        return SC_ARRAY_MALFORMED;
    }
    ZVAL_ARR(out, list);
    return SC_ARRAY_BUILT;
}

static size_t string_size(size_t length)
{
    return ZEND_MM_ALIGNED_SIZE(_ZSTR_STRUCT_SIZE(length));
}

/* As in opcache, a shared array has no room to grow. */
static size_t list_size(uint32_t row_count)
{
    return sizeof(HashTable) + HT_PACKED_SIZE_EX(row_count, HT_MIN_MASK);
}

/* 0 if the rows are malformed. */
static size_t shared_size(sc_rows rows, const model *from)
{
    size_t size = list_size(rows.row_count) + rows.row_count * (sizeof(HashTable) + HT_USED_SIZE(from->row));
    for (uint32_t column = 0; column < rows.column_count; column++) {
        size += string_size(sc_reader_field(&rows.names).length);
    }
    for (size_t left = (size_t)rows.row_count * rows.column_count; left > 0; left--) {
        sc_cell cell = sc_rows_next(&rows);
        size += cell.kind == SC_CELL_STRING ? string_size(cell.string.length) : 0;
    }
    return sc_rows_ended_well(&rows) ? size : 0;
}

static void *take(char **space, size_t size)
{
    void *taken = *space;
    *space += size;
    return taken;
}

static zend_string *share_string(char **space, sc_text text)
{
    size_t size = string_size(text.length);
    zend_string *string = take(space, size);
    /* PHP compares strings a word at a time. */
    memset((char *)string + size - sizeof(uint64_t), 0, sizeof(uint64_t));
    GC_SET_REFCOUNT(string, 1);
    GC_TYPE_INFO(string) = GC_STRING | (IS_STR_INTERNED << GC_FLAGS_SHIFT);
    ZSTR_LEN(string) = text.length;
    memcpy(ZSTR_VAL(string), text.data, text.length);
    ZSTR_H(string) = zend_inline_hash_func(text.data, text.length);
    return string;
}

static void freeze(HashTable *array)
{
    GC_SET_REFCOUNT(array, 2);
    GC_TYPE_INFO(array) = GC_ARRAY | ((IS_ARRAY_IMMUTABLE | GC_NOT_COLLECTABLE) << GC_FLAGS_SHIFT);
    HT_FLAGS(array) |= HASH_FLAG_STATIC_KEYS;
}

static void set_shared(zval *value, HashTable *array)
{
    Z_ARR_P(value) = array;
    Z_TYPE_INFO_P(value) = IS_ARRAY;
}

static HashTable *share_list(char **space, uint32_t row_count)
{
    HashTable *list = take(space, list_size(row_count));
    *list = (HashTable){
        .u.flags = HASH_FLAG_PACKED,
        .nTableMask = HT_MIN_MASK,
        .nNumUsed = row_count,
        .nNumOfElements = row_count,
        .nTableSize = HT_MIN_SIZE,
        .nNextFreeElement = row_count,
        .pDestructor = ZVAL_PTR_DTOR,
    };
    while (list->nTableSize < row_count) {
        list->nTableSize *= 2;
    }
    HT_SET_DATA_ADDR(list, list + 1);
    HT_HASH_RESET_PACKED(list);
    freeze(list);
    return list;
}

/* Gives the model shared keys, so that its clones have them. */
static void share_keys(char **space, HashTable *row)
{
    for (Bucket *bucket = row->arData; bucket < row->arData + row->nNumUsed; bucket++) {
        zend_string *key = bucket->key;
        if (key != NULL) {
            bucket->key = share_string(space, (sc_text){ZSTR_VAL(key), ZSTR_LEN(key)});
            zend_string_release(key);
        }
    }
}

static HashTable *share_row(char **space, sc_rows *rows, const model *from)
{
    HashTable *row = take(space, sizeof(HashTable));
    clone_row(row, take(space, HT_USED_SIZE(from->row)), from->row);
    freeze(row);
    for (uint32_t column = 0; column < rows->column_count; column++) {
        sc_cell cell = sc_rows_next(rows);
        if (from->buckets[column] == SHADOWED) {
            continue;
        }
        zval *value = &row->arData[from->buckets[column]].val;
        if (cell.kind == SC_CELL_STRING) {
            ZVAL_INTERNED_STR(value, share_string(space, cell.string));
        } else {
            set_plain(value, cell);
        }
    }
    return row;
}

/* Once the block is attached nothing here allocates, so PHP cannot bail out and leave it half built. */
static bool share_rows(sc_rows rows, const model *from, sc_local_entry *local, zval *out)
{
    size_t size = local != NULL && sc_local_may_attach(local) ? shared_size(rows, from) : 0;
    char *space = size > 0 ? sc_local_attach(local, size) : NULL;
    if (space == NULL) {
        return false;
    }
    HashTable *list = share_list(&space, rows.row_count);
    share_keys(&space, from->row);
    for (uint32_t i = 0; i < rows.row_count; i++) {
        set_shared(&list->arPacked[i], share_row(&space, &rows, from));
        Z_EXTRA(list->arPacked[i]) = 0;
    }
    set_shared(out, list);
    return true;
}

/* The collector could run destructors, and so any PHP code. Rows of plain values are nothing to it. */
static void release_rows(void *list)
{
    bool was_protected = gc_protect(true);
    zend_array_release(list);
    gc_protect(was_protected);
}

void sc_rows_start_counting(sc_local *local)
{
    sc_local_use_values(local, memory_limit() / MEMORY_LIMIT_SHARE, release_rows);
}

void sc_rows_stop_counting(sc_local *local)
{
    sc_local_use_values(local, 0, NULL);
}

static sc_array_status copy_and_hold(sc_rows rows, const model *from, sc_local_entry *local, zval *out)
{
    size_t before = zend_memory_usage(false); /* always 0 under USE_ZEND_ALLOC=0 */
    sc_array_status status = copy_rows(rows, from, out);
    if (status == SC_ARRAY_BUILT && local != NULL &&
        sc_local_hold(local, Z_ARR_P(out),
                      MAX(zend_memory_usage(false) - before, least_copy_size(&rows, from)))) {
        Z_ADDREF_P(out);
    }
    return status;
}

sc_array_status sc_rows_to_array(sc_text bytes, sc_local_entry *local, zval *out)
{
    HashTable *held = local != NULL ? sc_local_value(local) : NULL;
    if (held != NULL) {
        GC_ADDREF(held);
        ZVAL_ARR(out, held);
        return SC_ARRAY_BUILT;
    }
    HashTable *ready = local != NULL ? sc_local_borrow(local) : NULL;
    if (ready != NULL) {
        set_shared(out, ready);
        return SC_ARRAY_BUILT;
    }
    sc_rows rows;
    if (!sc_rows_open(&rows, bytes) || (rows.row_count == 0 && !sc_rows_ended_well(&rows))) {
        return SC_ARRAY_MALFORMED;
    }
    if (rows.row_count == 0) {
        ZVAL_EMPTY_ARRAY(out);
        return SC_ARRAY_BUILT;
    }
    model from = make_model(rows);
    sc_array_status status =
        share_rows(rows, &from, local, out) ? SC_ARRAY_BUILT : copy_and_hold(rows, &from, local, out);
    free_model(&from);
    return status;
}
