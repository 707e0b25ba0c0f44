/* A word is listed for a server only if, followed by a parenthesis, it can never reach a stored function
 * there: a stored function may write, so a wrong entry would hide a write, while a missing one only costs
 * hits. tests/ext/builtins_are_never_stored_functions.phpt asks the server about every entry. */
#include "lib/sql/words.h"

#include <xxhash.h>

#include "lib/base/memory.h"

enum {
    ALWAYS = SC_SINCE_ALWAYS,
    NEVER = 0,
    TIGHT = SC_TRAIT_TIGHT,
    VOLATILE = SC_TRAIT_VOLATILE,
    NILADIC = SC_TRAIT_NILADIC,
    PRESENT = SC_TRAIT_PRESENT,
    LONGEST_WORD = 32,
    SLOT_COUNT = 2048,
};

static const struct {
    unsigned traits;
    uint32_t mysql_since;
    uint32_t mariadb_since;
    const char *words;
} groups[] = {
    /* Syntax and types. */
    {0, ALWAYS, ALWAYS,
     "all and any as between bigint binary bit blob both by case char character dec decimal distinct "
     "distinctrow div do double else elseif enum except exists float for from group having high_priority "
     "if in index int integer intersect interval join key leading like limit match mediumint mod nchar not "
     "numeric nvarchar offset on or over partition real regexp return returning rlike row select set "
     "smallint some sql_big_result sql_calc_found_rows sql_small_result straight_join text then tinyint to "
     "trailing union using value values varbinary varchar when where while xor datetime"},
    /* Numbers. */
    {0, ALWAYS, ALWAYS,
     "abs acos asin atan atan2 avg bit_count ceil ceiling conv cos cot crc32 degrees exp floor ln log "
     "log10 log2 pi pow power radians round sign sin sqrt tan truncate coalesce greatest ifnull isnull "
     "least name_const nullif last_value row_number"},
    /* Strings. */
    {0, ALWAYS, ALWAYS,
     "aes_decrypt aes_encrypt ascii bin bit_length char_length character_length charset coercibility "
     "collation compress concat concat_ws convert elt export_set extractvalue field find_in_set format "
     "from_base64 hex inet6_aton inet6_ntoa inet_aton inet_ntoa insert instr is_ipv4 is_ipv4_compat "
     "is_ipv4_mapped is_ipv6 lcase left length locate lower lpad ltrim make_set oct octet_length ord "
     "quote regexp_instr regexp_replace regexp_substr repeat replace reverse right rpad rtrim "
     "sha2 soundex space strcmp substring_index to_base64 ucase uncompress uncompressed_length unhex "
     "updatexml upper weight_string"},
    {SC_TRAIT_REMOVED, ALWAYS, ALWAYS, "md5 sha sha1"},
    /* Dates. */
    {SC_TRAIT_TIME, ALWAYS, ALWAYS, "maketime sec_to_time str_to_date time timediff"},
    {0, ALWAYS, ALWAYS,
     "addtime convert_tz date date_format datediff day dayname dayofmonth dayofweek dayofyear from_days "
     "from_unixtime get_format hour last_day makedate microsecond minute month monthname "
     "period_add period_diff quarter second subtime time_format time_to_sec "
     "timestamp timestampadd timestampdiff to_days to_seconds unix_timestamp week weekday "
     "weekofyear year yearweek"},
    {0, ALWAYS, ALWAYS,
     "json_array json_array_append json_array_insert json_contains json_contains_path json_depth "
     "json_extract json_insert json_keys json_length json_merge json_merge_patch json_merge_preserve "
     "json_object json_quote json_remove json_replace json_search json_set json_type json_unquote "
     "json_valid"},
    {0, ALWAYS, ALWAYS,
     "mbrcontains mbrdisjoint mbrequals mbrintersects mbroverlaps mbrtouches mbrwithin st_area st_asbinary "
     "st_asgeojson st_astext st_aswkb st_aswkt st_buffer st_centroid st_contains st_convexhull st_crosses "
     "st_difference st_dimension st_disjoint st_distance st_distance_sphere st_endpoint st_envelope "
     "st_equals st_exteriorring st_geomcollfromtext st_geomcollfromwkb st_geometrycollectionfromtext "
     "st_geometrycollectionfromwkb st_geometryfromtext st_geometryfromwkb st_geometryn st_geometrytype "
     "st_geomfromgeojson st_geomfromtext st_geomfromwkb st_interiorringn st_intersection st_intersects "
     "st_isclosed st_isempty st_issimple st_length st_linefromtext st_linefromwkb st_linestringfromtext "
     "st_linestringfromwkb st_mlinefromtext st_mlinefromwkb st_mpointfromtext st_mpointfromwkb "
     "st_mpolyfromtext st_mpolyfromwkb st_multilinestringfromtext st_multilinestringfromwkb "
     "st_multipointfromtext st_multipointfromwkb st_multipolygonfromtext st_multipolygonfromwkb "
     "st_numgeometries st_numinteriorrings st_numpoints st_overlaps st_pointfromtext st_pointfromwkb "
     "st_pointn st_polyfromtext st_polyfromwkb st_polygonfromtext st_polygonfromwkb st_srid st_startpoint "
     "st_symdifference st_touches st_union st_within st_x st_y"},
    {TIGHT, ALWAYS, ALWAYS,
     "adddate bit_and bit_or bit_xor cast count date_add date_sub extract group_concat max mid min "
     "position std stddev stddev_pop stddev_samp subdate substr substring sum trim var_pop var_samp "
     "variance"},
    {TIGHT | SC_TRAIT_RESERVED, ALWAYS, ALWAYS,
     "cume_dist dense_rank first_value lag lead nth_value ntile percent_rank rank"},
    {SC_TRAIT_OPTION, ALWAYS, ALWAYS, "sql_buffer_result sql_no_cache"},
    {SC_TRAIT_GEOMETRY, ALWAYS, ALWAYS,
     "geometrycollection linestring multilinestring multipoint multipolygon point polygon"},
    {TIGHT | PRESENT, ALWAYS, ALWAYS, "curdate curtime now sysdate"},
    {NILADIC | PRESENT, ALWAYS, ALWAYS,
     "current_date current_time current_timestamp localtime localtimestamp utc_date utc_time utc_timestamp"},
    {TIGHT | VOLATILE, ALWAYS, ALWAYS, "session_user system_user"},
    {NILADIC | VOLATILE, ALWAYS, ALWAYS, "current_role current_user"},
    /* DEFAULT(column) may be the time, or a sequence's next value. */
    {VOLATILE, ALWAYS, ALWAYS,
     "benchmark connection_id database default found_rows is_free_lock is_used_lock "
     "load_file master_pos_wait password rand release_all_locks release_lock row_count "
     "schema sleep user uuid uuid_short version"},
    {VOLATILE | SC_TRAIT_LASTING, ALWAYS, ALWAYS, "get_lock"},
    {VOLATILE | SC_TRAIT_LOOKS_BACK, ALWAYS, ALWAYS, "last_insert_id"},

    {TIGHT, ALWAYS, 100500, "json_arrayagg json_objectagg"},
    {0, 80021, ALWAYS, "json_value"},
    {0, 80017, 100900, "json_overlaps"},
    {0, ALWAYS, 101103, "json_pretty"},
    {0, 80017, 110100, "json_schema_valid"},
    {VOLATILE, ALWAYS, 101000, "random_bytes"},

    {0, ALWAYS, NEVER,
     "any_value bin_to_uuid geomcollection grouping gtid_subset gtid_subtract is_uuid json_storage_free "
     "json_storage_size mbrcoveredby mbrcovers regexp_like st_buffer_strategy st_geohash st_isvalid "
     "st_latfromgeohash st_longfromgeohash st_makeenvelope st_numinteriorring st_pointfromgeohash "
     "st_simplify st_swapxy st_validate statement_digest statement_digest_text uuid_to_bin of cube rollup"},
    {0, 80024, NEVER,
     "format_bytes format_pico_time json_schema_validation_report st_frechetdistance st_hausdorffdistance "
     "st_latitude st_lineinterpolatepoint st_lineinterpolatepoints st_longitude st_pointatdistance "
     "st_transform"},
    {TIGHT, 80024, NEVER, "st_collect"},
    {SC_TRAIT_INTERNAL, ALWAYS, NEVER, "rollup_group_item rollup_sum_switcher"},
    {VOLATILE, 80026, NEVER,
     "icu_version ps_current_thread_id ps_thread_id roles_graphml source_pos_wait "
     "validate_password_strength wait_for_executed_gtid_set"},

    {0, NEVER, ALWAYS,
     "area asbinary astext aswkb aswkt boundary buffer centroid chr column_add column_check column_create "
     "column_delete column_exists column_get column_json column_list contains convexhull crosses dimension "
     "disjoint endpoint envelope equals exteriorring geometryfromtext geometryfromwkb geometryn "
     "geometrytype geomfromtext geomfromwkb glength intersects isclosed isempty isring issimple "
     "json_compact json_detailed json_exists json_loose json_query lengthb linefromtext linestringfromtext "
     "numgeometries numpoints nvl nvl2 overlaps pointfromtext pointn polyfromtext polygonfromtext "
     "startpoint touches within x y"},
    {TIGHT, NEVER, ALWAYS, "median percentile_cont percentile_disc"},
    {SC_TRAIT_OPTION, NEVER, ALWAYS, "sql_cache"},
    {0, NEVER, 101100,
     "add_months crc32c json_equals json_normalize natural_sort_key rownum sformat to_char"},
    {VOLATILE, NEVER, ALWAYS,
     "binlog_gtid_pos decode des_decrypt des_encrypt encode encrypt master_gtid_wait nextval "
     "old_password setval"},
    {VOLATILE | SC_TRAIT_LOOKS_BACK, NEVER, ALWAYS, "lastval"},
    {VOLATILE, NEVER, 100601, "sys_guid"},
};

#define KEYWORD_SPELLING(name) [SC_WORD_##name] = #name,

static const char *const keywords[SC_KEYWORD_COUNT] = {SC_KEYWORDS(KEYWORD_SPELLING)};

typedef struct {
    sc_text text;
    uint64_t hash;
    sc_word word;
} slot;

/* Open addressing; an empty slot is also the answer for an unknown word. */
static slot slots[SLOT_COUNT];

static slot *slot_for(sc_text text, uint64_t *hash)
{
    char folded[LONGEST_WORD];
    size_t length = text.length < LONGEST_WORD ? text.length : LONGEST_WORD;
    for (size_t i = 0; i < length; i++) {
        folded[i] = sc_fold(text.data[i]);
    }
    *hash = XXH3_64bits(folded, length);
    for (size_t i = *hash;; i++) {
        slot *found = &slots[i % SLOT_COUNT];
        if (found->text.length == 0 || (found->hash == *hash && sc_text_equal_folded(found->text, text))) {
            return found;
        }
    }
}

static sc_word *add_word(sc_text text)
{
    uint64_t hash;
    slot *found = slot_for(text, &hash);
    found->text = text;
    found->hash = hash;
    return &found->word;
}

/* At load, so that the workers that are forked later share these pages. */
__attribute__((constructor)) static void fill_slots(void)
{
    for (size_t i = 0; i < SC_COUNT(groups); i++) {
        sc_text rest = sc_text_of(groups[i].words);
        for (sc_text text; sc_text_next_item(&rest, ' ', &text);) {
            *add_word(text) =
                (sc_word){SC_WORD_NONE, groups[i].traits, groups[i].mysql_since, groups[i].mariadb_since};
        }
    }
    for (sc_keyword keyword = SC_WORD_NONE + 1; keyword < SC_KEYWORD_COUNT; keyword++) {
        add_word(sc_text_of(keywords[keyword]))->keyword = keyword;
    }
}

const sc_word *sc_word_find(sc_text text, uint64_t *hash)
{
    return &slot_for(text, hash)->word;
}

bool sc_is_one_of(sc_text word, const char *list)
{
    char folded[LONGEST_WORD + 1] = "";
    for (size_t i = 0; i < word.length; i++) {
        if (i == LONGEST_WORD || word.data[i] == ' ' || word.data[i] == '\0') {
            return false;
        }
        folded[i] = sc_fold(word.data[i]);
    }
    for (const char *at = list; word.length > 0 && (at = strstr(at, folded)) != NULL; at++) {
        if ((at == list || at[-1] == ' ') && (at[word.length] == ' ' || at[word.length] == '\0')) {
            return true;
        }
    }
    return false;
}
