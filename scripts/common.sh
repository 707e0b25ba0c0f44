# shellcheck shell=bash
# What every ./run command shares: the build folder, Debian's packages, and make.

BUILD=${BUILD:-build}
mkdir -p "$BUILD"
SELECTCACHE_BUILD=$(realpath "$BUILD")
export BUILD SELECTCACHE_BUILD

fail() {
    echo "./run: $*" >&2
    exit 2
}

build() {
    make --silent --jobs="${JOBS:-$(nproc)}" "$@"
}

# The packages of the named groups in scripts/packages.txt.
packages_of() {
    local groups="$*"
    sed -En "s/^(${groups// /|}): *//p" scripts/packages.txt | xargs -n 1
}

# Installs the named groups. Nothing is removed, and the packages' own services are not started.
install_packages() {
    [[ -z ${SELECTCACHE_NO_INSTALL:-} ]] || return 0
    command -v apt-get >/dev/null ||
        fail "install the equivalents of $(packages_of "$@" | xargs), then set SELECTCACHE_NO_INSTALL=1"

    local installed missing sudo=()
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
    mapfile -t missing < <(packages_of "$@" | grep -vxF "$installed")
    # MariaDB's packages would replace a MySQL's, and its mysqld serves as well.
    if [[ -x /usr/sbin/mysqld ]]; then
        mapfile -t missing < <(printf '%s\n' "${missing[@]}" | grep -v -e '^mariadb-' -e '^$')
    fi
    ((${#missing[@]} > 0)) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    echo "Installing ${missing[*]}"
    echo "That can take a few minutes; apt's output goes to $BUILD/install.log"
    "${sudo[@]}" scripts/apt-install.sh "${missing[@]}" >"$BUILD/install.log" ||
        fail "the installation failed; $BUILD/install.log has apt's output"
}

# An installed selectcache would load first, with its own settings, and this build's would not load at all.
hide_installed_extension() {
    local is_loaded='exit((int) !extension_loaded("selectcache"));' folder=$SELECTCACHE_BUILD/php-conf.d file
    php -r "$is_loaded" || return 0
    rm -rf "$folder" && mkdir "$folder"
    while read -r file; do
        grep -q '^[^;]*selectcache' "$file" || ln -s "$file" "$folder"
    done < <(php -r 'echo strtr((string) php_ini_scanned_files(), [",\n" => "\n"]);')
    export PHP_INI_SCAN_DIR=$folder
    ! php -r "$is_loaded" || fail "php.ini loads an installed selectcache; move that line to a file in conf.d"
}
