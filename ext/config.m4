PHP_ARG_ENABLE([selectcache],
  [whether to enable selectcache],
  [AS_HELP_STRING([--enable-selectcache], [Enable the selectcache query cache])])

dnl SELECTCACHE_LIBRARY(variable, pkg-config module, Debian package)
AC_DEFUN([SELECTCACHE_LIBRARY], [
  PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([selectcache needs $2 (on Debian: apt install $3)])])
  PHP_EVAL_INCLINE([$$1_CFLAGS])
  PHP_EVAL_LIBLINE([$$1_LIBS], [SELECTCACHE_SHARED_LIBADD])
])

if test "$PHP_SELECTCACHE" != "no"; then
  AS_IF([test "$($PHP_CONFIG --vernum)" -lt 80200], [AC_MSG_ERROR([selectcache needs PHP 8.2 or later])])
  AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([selectcache needs pkg-config (on Debian: apt install pkg-config)])])

  SELECTCACHE_LIBRARY([XXHASH], [libxxhash], [libxxhash-dev])
  SELECTCACHE_LIBRARY([LZ4], [liblz4], [liblz4-dev])
  SELECTCACHE_LIBRARY([MD], [libmd], [libmd-dev])
  SELECTCACHE_LIBRARY([SODIUM], [libsodium], [libsodium-dev])
  SELECTCACHE_LIBRARY([OPENSSL], [openssl >= 3.0], [libssl-dev])
  SELECTCACHE_LIBRARY([MYSQLCLIENT], [libmariadb], [libmariadb-dev])
  PHP_ADD_LIBRARY([m], [], [SELECTCACHE_SHARED_LIBADD])

  selectcache_parts="lib/* php inputs mysql"
  selectcache_flags="-std=gnu11 -D_GNU_SOURCE -fvisibility=hidden -DZEND_ENABLE_STATIC_TSRMLS_CACHE=1"

  AC_MSG_CHECKING([for mysqlnd's headers, which caching PDO and mysqli needs])
  if test -f "$($PHP_CONFIG --include-dir)/ext/mysqlnd/mysqlnd.h"; then
    AC_MSG_RESULT([yes])
    selectcache_parts="$selectcache_parts mysqlnd"
    selectcache_flags="$selectcache_flags -DHAVE_SELECTCACHE_MYSQLND=1"
  else
    AC_MSG_RESULT([no])
  fi

  selectcache_version=$(cat "$srcdir/VERSION")
  AC_DEFINE_UNQUOTED([SELECTCACHE_VERSION], ["$selectcache_version"], [The release])

  selectcache_sources=$(cd "$srcdir" && find $selectcache_parts -name "*.c" 2>/dev/null | sort | xargs)
  PHP_NEW_EXTENSION([selectcache], [$selectcache_sources], [$ext_shared], [], [$selectcache_flags])
  for selectcache_folder in $(dirname $selectcache_sources | sort -u); do
    PHP_ADD_BUILD_DIR([$ext_builddir/$selectcache_folder])
  done
  PHP_ADD_MAKEFILE_FRAGMENT
  PHP_SUBST([SELECTCACHE_SHARED_LIBADD])
fi
