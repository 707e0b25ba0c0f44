/* Which calls are contacts. Whatever belongs to an extension that is not named here is one.
 *
 * A list has a space before and after each name. A name is a function, a class, or Class::method. */
#include "php/contact.h"

#include "lib/base/memory.h"

/* These compute, or only send, but for the names further down. */
static const char quiet_extensions[] = " Core standard SPL Reflection date pcre json hash random ctype "
                                       "filter tokenizer mbstring iconv intl gettext"
                                       " bcmath gmp calendar sodium openssl zlib libxml dom SimpleXML xml "
                                       "xmlwriter fileinfo igbinary msgpack Phar"
                                       " uri mysqlnd pdo_mysql uopz Zend OPcache selectcache ";

static const char local_extensions[] = " gd exif imagick xmlreader tidy zip bz2 posix ";

static const char database_extensions[] = " PDO mysqli ";

static const struct {
    sc_contact_kind kind;
    const char *names;
} exceptions[] = {
    {SC_CONTACT_ALWAYS,
     " SelectCache\\Cache dl exec system passthru shell_exec pclose proc_close proc_get_status proc_terminate"
     " mail mb_send_mail fsockopen pfsockopen get_headers stream_select stream_socket_client"
     " stream_socket_server stream_socket_accept stream_socket_recvfrom stream_socket_enable_crypto "},
    {SC_CONTACT_LOCAL,
     " sleep usleep time_nanosleep time_sleep_until fastcgi_finish_request litespeed_finish_request"
     " flock file_put_contents mkdir rmdir rename copy link symlink unlink touch move_uploaded_file"
     " Directory SplFileObject GlobIterator"
     " gethostbyaddr gethostbyname gethostbynamel dns_check_record checkdnsrr dns_get_record dns_get_mx"
     " getmxrr"
     " hash_file hash_hmac_file hash_update_file hash_update_stream finfo_file finfo::file"
     " gzopen gzfile readgzfile gzread gzgets gzgetc gzeof gzpassthru"
     " DOMDocument::load DOMDocument::loadHTMLFile DOMDocument::xinclude SimpleXMLElement::__construct"
     " Dom\\XMLDocument::createFromFile Dom\\HTMLDocument::createFromFile request_parse_body "},
    {SC_CONTACT_STARTS_PROCESS, " popen proc_open "},
    {SC_CONTACT_STARTS_COROUTINE,
     " go swoole_coroutine_create Swoole\\Coroutine::create Swoole\\Coroutine\\Scheduler::start"
     " OpenSwoole\\Coroutine::create OpenSwoole\\Coroutine\\Scheduler::start "},
    {SC_CONTACT_READS_FILE,
     " fopen file file_get_contents readfile fread fgets fgetc fgetcsv fscanf feof fpassthru fstat"
     " stream_get_contents stream_get_line stream_copy_to_stream scandir glob dir opendir readdir readlink"
     " parse_ini_file md5_file sha1_file getimagesize get_meta_tags mime_content_type simplexml_load_file "},
    {SC_CONTACT_TESTS_FILE,
     " file_exists is_file is_dir is_link is_readable is_writable is_writeable is_executable realpath"
     " stat lstat filemtime filectime fileatime filesize fileinode filetype fileperms fileowner filegroup "},
    {SC_CONTACT_FILE_OBJECT, " SplFileInfo DirectoryIterator FilesystemIterator RecursiveDirectoryIterator "},
    {SC_CONTACT_OPENS_PDO, " PDO::__construct PDO::connect "},
    /* Frameworks call these on most pages. */
    {SC_CONTACT_NEVER,
     " session_id session_name session_status curl_version apcu_enabled getallheaders apache_request_headers"
     " posix_getpid posix_getuid posix_geteuid posix_getgid posix_getegid "},
};

static bool is_listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *found = list; (found = strstr(found + 1, name)) != NULL;) {
        if (found[-1] == ' ' && found[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool lists_function(const char *list, const zend_internal_function *function)
{
    if (function->scope == NULL) {
        return is_listed(list, ZSTR_VAL(function->function_name));
    }
    const char *class_name = ZSTR_VAL(function->scope->name);
    if (strstr(list, class_name) == NULL) {
        return false;
    }
    char method[128];
    (void)snprintf(method, sizeof(method), "%s::%s", class_name, ZSTR_VAL(function->function_name));
    return is_listed(list, class_name) || is_listed(list, method);
}

sc_contact_kind sc_contact_kind_of(const zend_internal_function *function)
{
    for (size_t i = 0; i < SC_COUNT(exceptions); i++) {
        if (lists_function(exceptions[i].names, function)) {
            return exceptions[i].kind;
        }
    }
    if (function->module == NULL) {
        return SC_CONTACT_UNKNOWN;
    }
    if (is_listed(database_extensions, function->module->name)) {
        return SC_CONTACT_DATABASE;
    }
    if (is_listed(local_extensions, function->module->name)) {
        return SC_CONTACT_LOCAL;
    }
    return is_listed(quiet_extensions, function->module->name) ? SC_CONTACT_NEVER : SC_CONTACT_UNKNOWN;
}
