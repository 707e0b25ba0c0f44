/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: ea7c8c4c2e79e4e37e4087b7f4a6ce0677d3dda7 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_memoize, 0, 2, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, compute, IS_CALLABLE, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, login, IS_ARRAY, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_SelectCache_lastMemo, 0, 0, SelectCache\\QueryInfo, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_SelectCache_cachePage, 0, 0, SelectCache\\Page, 1)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, key, IS_STRING, 0, "\"\"")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, trusted, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, explain, _IS_BOOL, 0, "false")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, login, IS_ARRAY, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, derived, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_noteKey, 0, 3, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, arrays, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, rival, IS_STRING, 1)
	ZEND_ARG_TYPE_INFO(0, key, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_noteName, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_bindsGlobal, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_cached, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, work, IS_CALLABLE, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxStale, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, nowTtl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_uncached, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, work, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_invalidate, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, table, IS_STRING, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, tables, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_invalidateAll, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_beginRequest, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_SelectCache_lastQuery arginfo_SelectCache_lastMemo

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_SelectCache_stats, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_SelectCache_QueryInfo___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_DatabaseInterface_query, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, params, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxStale, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, nowTtl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_DatabaseInterface_queryRow, 0, 1, IS_ARRAY, 1)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, params, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxStale, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, nowTtl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_MASK_EX(arginfo_class_SelectCache_DatabaseInterface_queryValue, 0, 1, MAY_BE_LONG|MAY_BE_DOUBLE|MAY_BE_STRING|MAY_BE_NULL)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, params, IS_ARRAY, 0, "[]")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxStale, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, nowTtl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_DatabaseInterface_queryColumn arginfo_class_SelectCache_DatabaseInterface_query

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_DatabaseInterface_execute, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, params, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_DatabaseInterface_transaction arginfo_SelectCache_uncached

#define arginfo_class_SelectCache_DatabaseInterface_inTransaction arginfo_SelectCache_invalidateAll

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_DatabaseInterface_lastInsertId, 0, 0, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_SelectCache_Database___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, dsn, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, user, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, password, IS_STRING, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, options, IS_ARRAY, 0, "[]")
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_Database_query arginfo_class_SelectCache_DatabaseInterface_query

#define arginfo_class_SelectCache_Database_queryRow arginfo_class_SelectCache_DatabaseInterface_queryRow

#define arginfo_class_SelectCache_Database_queryValue arginfo_class_SelectCache_DatabaseInterface_queryValue

#define arginfo_class_SelectCache_Database_queryColumn arginfo_class_SelectCache_DatabaseInterface_query

#define arginfo_class_SelectCache_Database_execute arginfo_class_SelectCache_DatabaseInterface_execute

#define arginfo_class_SelectCache_Database_transaction arginfo_SelectCache_uncached

#define arginfo_class_SelectCache_Database_inTransaction arginfo_SelectCache_invalidateAll

#define arginfo_class_SelectCache_Database_lastInsertId arginfo_class_SelectCache_DatabaseInterface_lastInsertId

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_SelectCache_Cache___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, servers, IS_ARRAY, 1, "null")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, distribution, SelectCache\\Distribution, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_get, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, default, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_set, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_Cache_add arginfo_class_SelectCache_Cache_set

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_delete, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_MASK_EX(arginfo_class_SelectCache_Cache_increment, 0, 1, MAY_BE_LONG|MAY_BE_FALSE)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, by, IS_LONG, 0, "1")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_remember, 0, 2, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, compute, IS_CALLABLE, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_getMultiple, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, keys, Traversable, MAY_BE_ARRAY, NULL)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, default, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_setMultiple, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, values, Traversable, MAY_BE_ARRAY, NULL)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_deleteMultiple, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, keys, Traversable, MAY_BE_ARRAY, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Cache_serverFor, 0, 1, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_Memo___construct arginfo_class_SelectCache_QueryInfo___construct

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_SelectCache_Memo_begin, 0, 1, SelectCache\\Memo, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, ttl, IS_LONG, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, login, IS_ARRAY, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Memo_end, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_Memo_cancel arginfo_SelectCache_beginRequest

#define arginfo_class_SelectCache_Page___construct arginfo_class_SelectCache_QueryInfo___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Page_cancel, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, reason, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Page_expireIn, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, seconds, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_Page_ignoreNextStatement arginfo_SelectCache_beginRequest

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Page_recheck, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, run, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Hosts_obstacle, 0, 0, IS_STRING, 1)
ZEND_END_ARG_INFO()

#define arginfo_class_SelectCache_Hosts_fault arginfo_class_SelectCache_Hosts_obstacle

#define arginfo_class_SelectCache_Hosts_servers arginfo_SelectCache_stats

#define arginfo_class_SelectCache_Hosts_summaries arginfo_SelectCache_stats

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Hosts_setPaused, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, paused, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Hosts_hasTable, 0, 1, _IS_BOOL, 1)
	ZEND_ARG_TYPE_INFO(0, name, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_SelectCache_Hosts_foresee, 0, 2, IS_ARRAY, 1)
	ZEND_ARG_OBJ_INFO(0, database, SelectCache\\Database, 0)
	ZEND_ARG_TYPE_INFO(0, sql, IS_STRING, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(SelectCache_memoize);
ZEND_FUNCTION(SelectCache_lastMemo);
ZEND_FUNCTION(SelectCache_cachePage);
ZEND_FUNCTION(SelectCache_noteKey);
ZEND_FUNCTION(SelectCache_noteName);
ZEND_FUNCTION(SelectCache_bindsGlobal);
ZEND_FUNCTION(SelectCache_cached);
ZEND_FUNCTION(SelectCache_uncached);
ZEND_FUNCTION(SelectCache_invalidate);
ZEND_FUNCTION(SelectCache_invalidateAll);
ZEND_FUNCTION(SelectCache_beginRequest);
ZEND_FUNCTION(SelectCache_lastQuery);
ZEND_FUNCTION(SelectCache_stats);
ZEND_METHOD(SelectCache_QueryInfo, __construct);
ZEND_METHOD(SelectCache_Database, __construct);
ZEND_METHOD(SelectCache_Database, query);
ZEND_METHOD(SelectCache_Database, queryRow);
ZEND_METHOD(SelectCache_Database, queryValue);
ZEND_METHOD(SelectCache_Database, queryColumn);
ZEND_METHOD(SelectCache_Database, execute);
ZEND_METHOD(SelectCache_Database, transaction);
ZEND_METHOD(SelectCache_Database, inTransaction);
ZEND_METHOD(SelectCache_Database, lastInsertId);
ZEND_METHOD(SelectCache_Cache, __construct);
ZEND_METHOD(SelectCache_Cache, get);
ZEND_METHOD(SelectCache_Cache, set);
ZEND_METHOD(SelectCache_Cache, add);
ZEND_METHOD(SelectCache_Cache, delete);
ZEND_METHOD(SelectCache_Cache, increment);
ZEND_METHOD(SelectCache_Cache, remember);
ZEND_METHOD(SelectCache_Cache, getMultiple);
ZEND_METHOD(SelectCache_Cache, setMultiple);
ZEND_METHOD(SelectCache_Cache, deleteMultiple);
ZEND_METHOD(SelectCache_Cache, serverFor);
ZEND_METHOD(SelectCache_Memo, __construct);
ZEND_METHOD(SelectCache_Memo, begin);
ZEND_METHOD(SelectCache_Memo, end);
ZEND_METHOD(SelectCache_Memo, cancel);
ZEND_METHOD(SelectCache_Page, __construct);
ZEND_METHOD(SelectCache_Page, cancel);
ZEND_METHOD(SelectCache_Page, expireIn);
ZEND_METHOD(SelectCache_Page, ignoreNextStatement);
ZEND_METHOD(SelectCache_Page, recheck);
ZEND_METHOD(SelectCache_Hosts, obstacle);
ZEND_METHOD(SelectCache_Hosts, fault);
ZEND_METHOD(SelectCache_Hosts, servers);
ZEND_METHOD(SelectCache_Hosts, summaries);
ZEND_METHOD(SelectCache_Hosts, setPaused);
ZEND_METHOD(SelectCache_Hosts, hasTable);
ZEND_METHOD(SelectCache_Hosts, foresee);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("SelectCache", memoize, SelectCache_memoize, arginfo_SelectCache_memoize)
	ZEND_NS_FALIAS("SelectCache", lastMemo, SelectCache_lastMemo, arginfo_SelectCache_lastMemo)
	ZEND_NS_FALIAS("SelectCache", cachePage, SelectCache_cachePage, arginfo_SelectCache_cachePage)
	ZEND_NS_FALIAS("SelectCache", noteKey, SelectCache_noteKey, arginfo_SelectCache_noteKey)
	ZEND_NS_FALIAS("SelectCache", noteName, SelectCache_noteName, arginfo_SelectCache_noteName)
	ZEND_NS_FALIAS("SelectCache", bindsGlobal, SelectCache_bindsGlobal, arginfo_SelectCache_bindsGlobal)
	ZEND_NS_FALIAS("SelectCache", cached, SelectCache_cached, arginfo_SelectCache_cached)
	ZEND_NS_FALIAS("SelectCache", uncached, SelectCache_uncached, arginfo_SelectCache_uncached)
	ZEND_NS_FALIAS("SelectCache", invalidate, SelectCache_invalidate, arginfo_SelectCache_invalidate)
	ZEND_NS_FALIAS("SelectCache", invalidateAll, SelectCache_invalidateAll, arginfo_SelectCache_invalidateAll)
	ZEND_NS_FALIAS("SelectCache", beginRequest, SelectCache_beginRequest, arginfo_SelectCache_beginRequest)
	ZEND_NS_FALIAS("SelectCache", lastQuery, SelectCache_lastQuery, arginfo_SelectCache_lastQuery)
	ZEND_NS_FALIAS("SelectCache", stats, SelectCache_stats, arginfo_SelectCache_stats)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Exception_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_ArgumentException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_ConfigurationException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_DatabaseException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Distribution_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Outcome_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_QueryInfo_methods[] = {
	ZEND_ME(SelectCache_QueryInfo, __construct, arginfo_class_SelectCache_QueryInfo___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_DatabaseInterface_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, query, arginfo_class_SelectCache_DatabaseInterface_query, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, queryRow, arginfo_class_SelectCache_DatabaseInterface_queryRow, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, queryValue, arginfo_class_SelectCache_DatabaseInterface_queryValue, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, queryColumn, arginfo_class_SelectCache_DatabaseInterface_queryColumn, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, execute, arginfo_class_SelectCache_DatabaseInterface_execute, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, transaction, arginfo_class_SelectCache_DatabaseInterface_transaction, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, inTransaction, arginfo_class_SelectCache_DatabaseInterface_inTransaction, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(SelectCache_DatabaseInterface, lastInsertId, arginfo_class_SelectCache_DatabaseInterface_lastInsertId, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Database_methods[] = {
	ZEND_ME(SelectCache_Database, __construct, arginfo_class_SelectCache_Database___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, query, arginfo_class_SelectCache_Database_query, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, queryRow, arginfo_class_SelectCache_Database_queryRow, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, queryValue, arginfo_class_SelectCache_Database_queryValue, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, queryColumn, arginfo_class_SelectCache_Database_queryColumn, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, execute, arginfo_class_SelectCache_Database_execute, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, transaction, arginfo_class_SelectCache_Database_transaction, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, inTransaction, arginfo_class_SelectCache_Database_inTransaction, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Database, lastInsertId, arginfo_class_SelectCache_Database_lastInsertId, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Cache_methods[] = {
	ZEND_ME(SelectCache_Cache, __construct, arginfo_class_SelectCache_Cache___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, get, arginfo_class_SelectCache_Cache_get, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, set, arginfo_class_SelectCache_Cache_set, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, add, arginfo_class_SelectCache_Cache_add, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, delete, arginfo_class_SelectCache_Cache_delete, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, increment, arginfo_class_SelectCache_Cache_increment, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, remember, arginfo_class_SelectCache_Cache_remember, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, getMultiple, arginfo_class_SelectCache_Cache_getMultiple, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, setMultiple, arginfo_class_SelectCache_Cache_setMultiple, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, deleteMultiple, arginfo_class_SelectCache_Cache_deleteMultiple, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Cache, serverFor, arginfo_class_SelectCache_Cache_serverFor, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Memo_methods[] = {
	ZEND_ME(SelectCache_Memo, __construct, arginfo_class_SelectCache_Memo___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(SelectCache_Memo, begin, arginfo_class_SelectCache_Memo_begin, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Memo, end, arginfo_class_SelectCache_Memo_end, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Memo, cancel, arginfo_class_SelectCache_Memo_cancel, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Page_methods[] = {
	ZEND_ME(SelectCache_Page, __construct, arginfo_class_SelectCache_Page___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(SelectCache_Page, cancel, arginfo_class_SelectCache_Page_cancel, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Page, expireIn, arginfo_class_SelectCache_Page_expireIn, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Page, ignoreNextStatement, arginfo_class_SelectCache_Page_ignoreNextStatement, ZEND_ACC_PUBLIC)
	ZEND_ME(SelectCache_Page, recheck, arginfo_class_SelectCache_Page_recheck, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_SelectCache_Hosts_methods[] = {
	ZEND_ME(SelectCache_Hosts, obstacle, arginfo_class_SelectCache_Hosts_obstacle, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Hosts, fault, arginfo_class_SelectCache_Hosts_fault, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Hosts, servers, arginfo_class_SelectCache_Hosts_servers, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Hosts, summaries, arginfo_class_SelectCache_Hosts_summaries, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Hosts, setPaused, arginfo_class_SelectCache_Hosts_setPaused, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Hosts, hasTable, arginfo_class_SelectCache_Hosts_hasTable, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(SelectCache_Hosts, foresee, arginfo_class_SelectCache_Hosts_foresee, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_SelectCache_Exception(zend_class_entry *class_entry_RuntimeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "Exception", class_SelectCache_Exception_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_RuntimeException);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_ArgumentException(zend_class_entry *class_entry_SelectCache_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "ArgumentException", class_SelectCache_ArgumentException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_SelectCache_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_ConfigurationException(zend_class_entry *class_entry_SelectCache_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "ConfigurationException", class_SelectCache_ConfigurationException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_SelectCache_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_DatabaseException(zend_class_entry *class_entry_SelectCache_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "DatabaseException", class_SelectCache_DatabaseException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_SelectCache_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	zval property_sqlState_default_value;
	zend_string *property_sqlState_default_value_str = zend_string_init("HY000", strlen("HY000"), 1);
	ZVAL_STR(&property_sqlState_default_value, property_sqlState_default_value_str);
	zend_string *property_sqlState_name = zend_string_init("sqlState", sizeof("sqlState") - 1, 1);
	zend_declare_typed_property(class_entry, property_sqlState_name, &property_sqlState_default_value, ZEND_ACC_PUBLIC, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_sqlState_name);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Distribution(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("SelectCache\\Distribution", IS_UNDEF, class_SelectCache_Distribution_methods);

	zend_enum_add_case_cstr(class_entry, "Ketama", NULL);

	zend_enum_add_case_cstr(class_entry, "Modulo", NULL);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Outcome(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("SelectCache\\Outcome", IS_STRING, class_SelectCache_Outcome_methods);

	zval enum_case_Hit_value;
	zend_string *enum_case_Hit_value_str = zend_string_init("hit", strlen("hit"), 1);
	ZVAL_STR(&enum_case_Hit_value, enum_case_Hit_value_str);
	zend_enum_add_case_cstr(class_entry, "Hit", &enum_case_Hit_value);

	zval enum_case_Miss_value;
	zend_string *enum_case_Miss_value_str = zend_string_init("miss", strlen("miss"), 1);
	ZVAL_STR(&enum_case_Miss_value, enum_case_Miss_value_str);
	zend_enum_add_case_cstr(class_entry, "Miss", &enum_case_Miss_value);

	zval enum_case_Bypass_value;
	zend_string *enum_case_Bypass_value_str = zend_string_init("bypass", strlen("bypass"), 1);
	ZVAL_STR(&enum_case_Bypass_value, enum_case_Bypass_value_str);
	zend_enum_add_case_cstr(class_entry, "Bypass", &enum_case_Bypass_value);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_QueryInfo(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "QueryInfo", class_SelectCache_QueryInfo_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;

	zend_string *property_outcome_class_SelectCache_Outcome = zend_string_init("SelectCache\\Outcome", sizeof("SelectCache\\Outcome")-1, 1);
	zval property_outcome_default_value;
	ZVAL_UNDEF(&property_outcome_default_value);
	zend_string *property_outcome_name = zend_string_init("outcome", sizeof("outcome") - 1, 1);
	zend_declare_typed_property(class_entry, property_outcome_name, &property_outcome_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_outcome_class_SelectCache_Outcome, 0, 0));
	zend_string_release(property_outcome_name);

	zval property_reason_default_value;
	ZVAL_UNDEF(&property_reason_default_value);
	zend_string *property_reason_name = zend_string_init("reason", sizeof("reason") - 1, 1);
	zend_declare_typed_property(class_entry, property_reason_name, &property_reason_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_reason_name);

	zval property_tables_default_value;
	ZVAL_UNDEF(&property_tables_default_value);
	zend_string *property_tables_name = zend_string_init("tables", sizeof("tables") - 1, 1);
	zend_declare_typed_property(class_entry, property_tables_name, &property_tables_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_tables_name);

	zval property_server_default_value;
	ZVAL_UNDEF(&property_server_default_value);
	zend_string *property_server_name = zend_string_init("server", sizeof("server") - 1, 1);
	zend_declare_typed_property(class_entry, property_server_name, &property_server_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_server_name);

	zval property_time_default_value;
	ZVAL_UNDEF(&property_time_default_value);
	zend_string *property_time_name = zend_string_init("time", sizeof("time") - 1, 1);
	zend_declare_typed_property(class_entry, property_time_name, &property_time_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_DOUBLE));
	zend_string_release(property_time_name);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_DatabaseInterface(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "DatabaseInterface", class_SelectCache_DatabaseInterface_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Database(zend_class_entry *class_entry_SelectCache_DatabaseInterface)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "Database", class_SelectCache_Database_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_SelectCache_DatabaseInterface);


	zend_add_parameter_attribute(zend_hash_str_find_ptr(&class_entry->function_table, "__construct", sizeof("__construct") - 1), 0, ZSTR_KNOWN(ZEND_STR_SENSITIVEPARAMETER), 0);

	zend_add_parameter_attribute(zend_hash_str_find_ptr(&class_entry->function_table, "__construct", sizeof("__construct") - 1), 2, ZSTR_KNOWN(ZEND_STR_SENSITIVEPARAMETER), 0);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Cache(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "Cache", class_SelectCache_Cache_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Memo(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "Memo", class_SelectCache_Memo_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_hit_default_value;
	ZVAL_UNDEF(&property_hit_default_value);
	zend_string *property_hit_name = zend_string_init("hit", sizeof("hit") - 1, 1);
	zend_declare_typed_property(class_entry, property_hit_name, &property_hit_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_hit_name);

	zval property_value_default_value;
	ZVAL_UNDEF(&property_value_default_value);
	zend_string *property_value_name = zend_string_init("value", sizeof("value") - 1, 1);
	zend_declare_typed_property(class_entry, property_value_name, &property_value_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ANY));
	zend_string_release(property_value_name);


	zend_add_parameter_attribute(zend_hash_str_find_ptr(&class_entry->function_table, "begin", sizeof("begin") - 1), 2, ZSTR_KNOWN(ZEND_STR_SENSITIVEPARAMETER), 0);

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Page(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "Page", class_SelectCache_Page_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}

static zend_class_entry *register_class_SelectCache_Hosts(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "SelectCache", "Hosts", class_SelectCache_Hosts_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}
