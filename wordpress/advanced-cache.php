<?php

/**
 * A page cache for WordPress with no list of cookies and no purge rules. A page is served to a request that agrees
 * in all that its code read, while the rows that it read hold. This file adds what is particular to WordPress.
 *
 * Copy it into wp-content, add define('WP_CACHE', true); to wp-config.php, and set selectcache.pages = 1 and
 * selectcache.mysqlnd = all in php.ini. The response header X-SelectCache says what it did.
 */

declare(strict_types=1);

namespace SelectCache\WordPress;

use SelectCache\Page;

/**
 * Makes a page depend on the options and the user meta that it asks for. Core loads those in bulk, and some of them
 * change all day, so its statements are ignored, as are those for transients. confirm() reads what the page did use.
 */
final class Reads
{
    private const TRANSIENT = '/^_(site_)?transient_/';
    private const RENEWER = '/^[gs]et_(site_)?transient$/';
    private const PLUMBING = '~wp-includes/(option|cache|plugin|class-(wpdb|wp-hook|wp-object-cache))\.php$~';

    /** @var array<string, array<string, string>> by table: the autoloaded options that were asked for */
    private array $asked = [];

    /** @var array<string, array<string, int>> by table: the transients that were, each with the id of its blog */
    private array $transients = [];

    /** @var array<string, array<string, ?string>> by table: what those held before the page first wrote them */
    private array $overwritten = [];

    /** @var array<string, array{sql?: string, options?: array<string, string>, isUsedWhole?: true}> by table */
    private array $autoloads = [];

    /** @var array<int, array<string, true>> by user: the keys that were asked for, of which '' is all */
    private array $userMeta = [];

    /** How many statements $wpdb will have run after the last one that was to be ignored. */
    private int $awaited = 0;

    private bool $isConfirmed = false;
    private ?\WP_Object_Cache $memory = null;

    public function __construct(private readonly Page $page)
    {
        add_filter('query', $this->judgeStatement(...), PHP_INT_MAX);
    }

    public function __destruct()
    {
        if (!$this->isConfirmed) {
            $this->page->cancel('it ended before its reads were confirmed');
        }
    }

    /**
     * Every get_option() passes here, thousands of times, as does code that takes all the options.
     *
     * @param array<string, string> $options
     * @param array<string, mixed> $call the frame of the function that called wp_load_alloptions(), if any did
     */
    public function noteOptions(array $options, array $call): void
    {
        global $wpdb, $wp_filter;
        $table = $wpdb->options;
        if (isset($wp_filter['alloptions'])) { // A filter sees them all.
            $this->noteAllOptions($table);
        }
        $function = isset($call['class']) ? '' : $call['function'] ?? '';
        if ($function === 'get_option' && isset($this->asked[$table][(string) $call['args'][0]])) {
            return;
        }
        $this->autoloads[$table]['options'] ??= $options;
        match ($function) {
            'get_option' => $this->noteOption($table, (string) $call['args'][0], $options),
            'is_blog_installed' => $this->noteOption($table, 'siteurl', $options),
            '_wp_specialchars' => $this->noteOption($table, 'blog_charset', $options),
            'get_transient', 'wp_prime_option_caches', 'add_option', 'update_option', 'delete_option' => null,
            default => $this->noteAllOptions($table),
        };
    }

    private function noteAllOptions(string $table): void
    {
        $this->isConfirmed ? $this->cancelLateUse() : $this->autoloads[$table]['isUsedWhole'] = true;
    }

    /** The call that loads the options does not take them from the object cache. */
    public function noteLoaded(array $options): array
    {
        remove_filter('alloptions', [$this, 'noteLoaded'], PHP_INT_MIN);
        // Between this and the caller are WP_Hook::apply_filters(), apply_filters() and wp_load_alloptions().
        $this->noteOptions($options, debug_backtrace(0, 5)[4] ?? []);

        return $options;
    }

    public function noteUserMeta(int $user, bool $isHeld): void
    {
        [$function, $arguments, $caller] = self::callerOf(\WP_Object_Cache::class, 2);
        $isByKey = $function === 'get_metadata_raw' || $function === 'metadata_exists';
        $key = $isByKey && is_string($arguments[2] ?? null) ? ($arguments[2] ?: '') : '';
        $isUsed = $isByKey || ($isHeld && !self::onlyLoadsMeta($function, $caller));
        if ($isUsed && !isset($this->userMeta[$user][$key])) {
            $this->isConfirmed ? $this->cancelLateUse() : $this->userMeta[$user][$key] = true;
        }
    }

    /** Runs the reads that count, and cancels the page if they show anything other than it saw. */
    public function confirm(): void
    {
        $this->isConfirmed = true;
        if ($GLOBALS['wp_object_cache'] !== $this->memory || has_filter('pre_wp_load_alloptions')) {
            $this->cancelHiddenUse();

            return;
        }
        array_walk($this->userMeta, $this->compareUserMeta(...));
        $isAlone = !has_filter('pre_cache_alloptions');
        foreach ($this->autoloads as $table => $autoload) {
            if (isset($autoload['sql']) && (isset($autoload['isUsedWhole']) || !$isAlone)) {
                $this->compare($autoload['options'] ?? [], $autoload['sql']);
            } elseif (isset($this->asked[$table])) {
                $this->compareByName($this->asked[$table], $table);
            }
            // Each alone, so that when one is filled again as it was, another page's read keeps this page too.
            foreach ($this->transients[$table] ?? [] as $name => $blog) {
                $this->compareByName([$name => $this->overwritten[$table][$name] ?? $this->held($name, $blog)], $table);
            }
        }
    }

    /** @param array<string, true> $keys */
    private function compareUserMeta(array $keys, int $user): void
    {
        global $wpdb;
        $sql = "SELECT umeta_id, meta_key, meta_value FROM $wpdb->usermeta WHERE user_id = $user";
        $seen = $this->memory->peek($user, 'user_meta') ?: [];
        if (!isset($keys[''])) {
            [$sql, $seen] = ["$sql AND meta_key IN " . self::listOf($keys), array_intersect_key($seen, $keys)];
        }
        $found = [];
        foreach ($wpdb->get_results("$sql ORDER BY umeta_id") as $row) {
            $found[$row->meta_key][] = $row->meta_value;
        }
        if ($wpdb->last_error !== '' || $found !== $seen) {
            $this->page->cancel("a user's meta changed after the page had read it");
        }
    }

    /** @param array<string, ?string> $seen */
    private function compareByName(array $seen, string $table): void
    {
        $names = self::listOf($seen);
        $this->compare($seen, "SELECT option_name, option_value FROM $table WHERE option_name IN $names");
    }

    /** @param array<string, ?string> $seen */
    private function compare(array $seen, string $sql): void
    {
        global $wpdb;
        $rows = $wpdb->get_results($sql);
        $found = array_column($rows, 'option_value', 'option_name');
        $seen = array_filter($seen, is_scalar(...));
        if ($wpdb->last_error !== '' || array_diff_assoc($seen, $found) + array_diff_key($found, $seen) !== []) {
            $this->page->cancel('an option or a transient changed after the page had read it');
        }
    }

    /** @param array<string, string> $autoloaded */
    public function noteOption(string $table, string $name, array $autoloaded): void
    {
        if (isset($this->asked[$table][$name]) || $name === 'cron') {
            return;
        }
        if (preg_match(self::TRANSIENT, $name)) {
            $this->noteTransient($table, $name);
        } elseif (isset($autoloaded[$name])) { // Core reads any other by its name, and that statement counts.
            $this->isConfirmed ? $this->cancelLateUse() : $this->asked[$table][$name] = $autoloaded[$name];
        }
    }

    /** Core asks for a transient's timeout, and for a transient that it is about to set. The page uses neither. */
    private function noteTransient(string $table, string $name): void
    {
        $call = self::callIntoPlumbing();
        $name = match ($call['function']) {
            'get_transient' => "_transient_{$call['args'][0]}",
            'get_site_transient' => "_site_transient_{$call['args'][0]}",
            'set_transient', 'set_site_transient', 'wp_prime_option_caches' => null,
            default => $name,
        };
        if ($name !== null && !isset($this->transients[$table][$name])) {
            $this->isConfirmed ? $this->cancelLateUse() : $this->transients[$table][$name] = get_current_blog_id();
        }
    }

    public function cancelHiddenUse(): void
    {
        $this->page->cancel('a plugin hides what it read');
    }

    private function cancelLateUse(): void
    {
        $this->page->cancel('it read an option or user meta after its shutdown functions');
    }

    private function judgeStatement(mixed $sql): mixed
    {
        global $wpdb;
        if ($wpdb->num_queries < $this->awaited) {
            $this->page->cancel('an ignored statement did not run in its turn');
        }
        if (!$sql || $this->isConfirmed) {
            return $sql;
        }
        $memory = $GLOBALS['wp_object_cache'] ?? null;
        if ($this->memory === null && get_debug_type($memory) === \WP_Object_Cache::class) {
            $this->memory = $GLOBALS['wp_object_cache'] = watched($memory, $this);
            // WordPress has just connected, and has loaded no plugin yet.
            $wpdb->dbh instanceof \mysqli && $this->page->recheck($wpdb->dbh->query(...));
        } elseif ($this->memory !== null && $memory !== $this->memory) { // It may be put back before confirm().
            $this->cancelHiddenUse();
        }
        // The function that called $wpdb decides, so a query that a filter of an option runs counts as any other.
        [$function, $arguments, $caller] = self::callerOf(\wpdb::class, 4);
        if ($this->isIgnored($sql, $function, $arguments[0] ?? null, $caller) || self::checksJobs($sql)) {
            $this->awaited = $wpdb->num_queries + 1;
            $this->page->ignoreNextStatement();
        } elseif ($function === 'update_meta_cache') {
            // Core deletes meta by id. A read that shows the ids of its rows outlives the deletion of any other.
            $sql = preg_replace('/^(SELECT \w+, meta_key, meta_value)( FROM .* BY (\w+) ASC)$/', '$1, $3$2', $sql);
        }

        return $sql;
    }

    /** WooCommerce checks its background jobs after every page, and each order changes them. That prints nothing. */
    private static function checksJobs(string $sql): bool
    {
        $frames = doing_action('shutdown') ? debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS) : [];

        return in_array('remove_or_retry_failed_processors', array_column($frames, 'function'), true)
            && str_starts_with($sql, 'SELECT ');
    }

    private function isIgnored(string $sql, string $function, mixed $argument, string $caller): bool
    {
        global $wpdb;
        if ($function === 'wp_load_alloptions') {
            $this->autoloads[$wpdb->options]['sql'] = $sql;
            add_filter('alloptions', [$this, 'noteLoaded'], PHP_INT_MIN);

            return true;
        }
        if (self::onlyLoadsMeta($function, $caller)) {
            return $argument === 'user';
        }
        if ($function === 'get_option' || $function === 'wp_prime_option_caches') {
            // While installing, get_option() does not use the object cache, so nothing would note the name.
            return !wp_installing()
                && array_diff(preg_grep(self::TRANSIENT, (array) $argument, PREG_GREP_INVERT), ['cron']) === [];
        }
        // Core deletes a transient to renew it. Any other code that deletes one learns whether it was there.
        if ($function === 'delete_option' && !preg_match(self::RENEWER, self::callIntoPlumbing()['function'])) {
            return false;
        }
        $name = in_array($function, ['add_option', 'update_option', 'delete_option'], true) ? $argument : '';
        $blog = $this->transients[$wpdb->options][$name] ?? null;
        if ($blog !== null && !array_key_exists($name, $this->overwritten[$wpdb->options] ?? [])) {
            $held = $this->overwritten[$wpdb->options][$name] = $this->held($name, $blog);
            if ($held === null && $function === 'update_option') { // As under wp_suspend_cache_addition().
                $this->cancelHiddenUse();
            }
        }

        return preg_match(self::TRANSIENT, (string) $name) === 1;
    }

    private static function onlyLoadsMeta(string $function, string $caller): bool
    {
        return $function === 'update_meta_cache'
            && in_array($caller, ['get_metadata_raw', 'metadata_exists', 'cache_users'], true);
    }

    /**
     * @param int $depth of the first frame that is of the class
     * @return array{string, list<mixed>, string} the function that used it, with its arguments and its own caller
     */
    private static function callerOf(string $class, int $depth): array
    {
        $frames = array_slice(debug_backtrace(0, $depth + 10), $depth);
        while (
            is_a($frames[0]['class'] ?? '', $class, allow_string: true)
            || in_array($frames[0]['function'] ?? '', ['wp_cache_get', 'wp_cache_get_multiple'], true)
        ) {
            array_shift($frames);
        }
        $function = isset($frames[0]['class']) ? '' : $frames[0]['function'] ?? '';

        return [$function, $frames[0]['args'] ?? [], $frames[1]['function'] ?? ''];
    }

    /** @return array<string, mixed> the frame in which other code called one of core's functions for options */
    private static function callIntoPlumbing(): array
    {
        $frames = debug_backtrace(0, 20);
        do {
            $call = array_shift($frames);
            $file = $call['file'] ?? '';
        } while ($frames !== [] && ($file === __FILE__ || preg_match(self::PLUMBING, $file)));

        return $call;
    }

    /** Sorted, so that pages which asked for the same names make the same read. */
    private static function listOf(array $byName): string
    {
        ksort($byName, SORT_STRING);

        return "('" . implode("', '", esc_sql(array_keys($byName))) . "')";
    }

    /** What WordPress's memory has for an option. */
    private function held(string $name, int $blog): ?string
    {
        wp_cache_switch_to_blog($blog);
        $value = $this->memory->peek('alloptions', 'options')[$name] ?? $this->memory->peek($name, 'options');
        wp_cache_switch_to_blog(get_current_blog_id());

        return $value === null ? null : (string) $value;
    }
}

/** A copy of WordPress's object cache that tells who takes the options and the user meta out of it. */
function watched(\WP_Object_Cache $original, Reads $reads): \WP_Object_Cache
{
    $copy = new class ($reads) extends \WP_Object_Cache {
        public function __construct(private readonly Reads $reads)
        {
        }

        public function get(mixed $key, mixed $group = 'default', mixed $force = false, mixed &$found = null): mixed
        {
            $value = parent::get($key, $group, $force, $found);
            if ($key === 'alloptions' && $group === 'options' && \is_array($value)) {
                $calls = \debug_backtrace(0, 4); // The second is wp_cache_get().
                $isCore = ($calls[2]['function'] ?? '') === 'wp_load_alloptions';
                $this->reads->noteOptions($value, $isCore ? $calls[3] ?? [] : []);
            } elseif ($group === 'user_meta') {
                $this->reads->noteUserMeta((int) $key, (bool) $found);
            } elseif ($found && $group === 'options' && $key !== 'notoptions') {
                $this->reads->noteOption($GLOBALS['wpdb']->options, (string) $key, []);
            }

            return $value;
        }

        public function __get(mixed $name): mixed
        {
            $name === 'cache' && $this->reads->cancelHiddenUse();

            return parent::__get($name);
        }

        public function peek(int|string $key, string $group): mixed
        {
            $value = parent::get($key, $group, false, $found);

            return $found ? $value : null;
        }
    };
    foreach ((new \ReflectionObject($original))->getProperties() as $property) {
        $property->setValue($copy, $property->getValue($original));
    }

    return $copy;
}

/** What core makes of the request in the places that are trusted. Each part is checked against core's own verdict. */
final class Visitor
{
    private const FLAGS = [
        'is_lynx', 'is_gecko', 'is_winIE', 'is_macIE', 'is_opera', 'is_NS4', 'is_safari', 'is_chrome', 'is_iphone',
        'is_edge',
    ];

    /** @var list<string>|string the flags that vars.php sets for a common browser, or else its whole user agent */
    private readonly array|string $browser;

    /** @var array{bool, bool} by the user agent, and by the hint that later versions of WordPress prefer */
    private readonly array $isMobile;

    /** @var list<mixed> what every page depends on */
    public readonly array $key;

    public function __construct()
    {
        $agent = $_SERVER['HTTP_USER_AGENT'] ?? '';
        $this->browser = match (true) {
            preg_match('~Lynx|Opera|OPR/|MSIE|Trident|Mozilla/4\.~', $agent) === 1 => $agent,
            stripos($agent, 'chromeframe') !== false => $agent,
            str_contains($agent, 'Edg') => ['is_edge'],
            stripos($agent, 'chrome') !== false => ['is_chrome'],
            stripos($agent, 'safari') === false => str_contains($agent, 'Gecko') ? ['is_gecko'] : [],
            default => stripos($agent, 'mobile') === false ? ['is_safari'] : ['is_safari', 'is_iphone'],
        };
        $byAgent = preg_match('~Mobile|Android|Silk/|Kindle|BlackBerry|Opera Mini|Opera Mobi~', $agent) === 1;
        $hint = $_SERVER['HTTP_SEC_CH_UA_MOBILE'] ?? null;
        $this->isMobile = [$byAgent, $hint === null ? $byAgent : $hint === '?1'];
        $key = [wp_is_json_request(), stripos($agent, 'chromeframe') !== false]; // The second may get a header.
        foreach (['PHP_SELF', 'SERVER_SOFTWARE', 'HTTP_X_ORIGINAL_URL', 'HTTP_X_REWRITE_URL'] as $name) {
            $key[] = $_SERVER[$name] ?? null;
        }
        $this->key = $key;
    }

    /** @return array<string, string> for cachePage(), so that only a page which asks for the browser is split by it */
    public function derived(): array
    {
        return array_fill_keys([...self::FLAGS, 'is_IE'], serialize($this->browser))
            + ['selectcache_is_mobile' => serialize($this->isMobile)];
    }

    /** The global gathers core's verdicts, and its use makes the page depend on it. */
    public function noteMobile(mixed $isMobile): mixed
    {
        $GLOBALS['selectcache_is_mobile'] = ($GLOBALS['selectcache_is_mobile'] ?? []) + [(int) $isMobile => $isMobile];

        return $isMobile;
    }

    public function isAsCoreSaw(): bool
    {
        $flags = [];
        foreach (self::FLAGS as $flag) {
            $flags = empty($GLOBALS[$flag]) ? $flags : [...$flags, $flag];
        }

        return (is_string($this->browser) || $this->browser === $flags)
            && array_diff($GLOBALS['selectcache_is_mobile'] ?? [], $this->isMobile) === []
            && has_filter('wp_is_mobile', [$this, 'noteMobile']) !== false
            && $this->key[0] === wp_is_json_request();
    }
}

/**
 * An update replaces the folder of a plugin or a theme, or files in it, and WordPress unpacks its own in "upgrade".
 *
 * @return list<int> when each of those last changed
 */
function timesOfCode(): array
{
    $paths = is_dir(WP_CONTENT_DIR . '/upgrade') ? [WP_CONTENT_DIR . '/upgrade'] : [];
    $folders = [
        WP_CONTENT_DIR . '/themes',
        setting('WP_PLUGIN_DIR') ?? WP_CONTENT_DIR . '/plugins',
        setting('WPMU_PLUGIN_DIR') ?? WP_CONTENT_DIR . '/mu-plugins',
    ];
    foreach (array_filter($folders, is_dir(...)) as $folder) {
        foreach (array_diff(@scandir($folder) ?: ['.'], ['..']) as $name) {
            $paths[] = "$folder/$name";
        }
    }

    return array_map(static fn (string $path): int => (int) @filemtime($path), $paths);
}

/** A hit starts no cron, so a page ends when the next scheduled post is due. Scheduling one changes this read. */
function expireWithSchedule(Page $page): void
{
    global $wpdb;
    $types = implode("', '", esc_sql(get_post_types()));
    // A post that has missed its time by hours will not come.
    $since = gmdate('Y-m-d H:00:00', time() - HOUR_IN_SECONDS);
    $next = $wpdb->get_var("SELECT MIN(post_date_gmt) FROM $wpdb->posts
        WHERE post_type IN ('$types') AND post_status = 'future' AND post_date_gmt > '$since'");
    if ($next !== null) {
        $seconds = strtotime("$next UTC") - time() - 1;
        $page->expireIn($seconds > -WP_CRON_LOCK_TIMEOUT ? $seconds : WP_CRON_LOCK_TIMEOUT);
    }
}

/** Core marks its own 404 as not to be cached. Here it ends like any page, when a post appears at its address. */
function allowNotFound(mixed $headers): mixed
{
    // Between this and the caller are two calls of the filter and wp_get_nocache_headers().
    $callers = array_slice(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 6), 4);
    $caller = $callers[(int) (($callers[0]['function'] ?? '') === 'nocache_headers')] ?? [];

    return ($caller['class'] ?? '') === \WP::class && is_404() && !is_user_logged_in() ? [] : $headers;
}

function setting(string $name): mixed
{
    return defined($name) ? constant($name) : null;
}

function start(): void
{
    $obstacle = match (true) {
        !function_exists('SelectCache\cachePage') => 'this file needs the extension selectcache, 2.0 or later',
        !filter_var(ini_get('selectcache.pages'), FILTER_VALIDATE_BOOL) => 'set selectcache.pages = 1 in php.ini',
        file_exists(WP_CONTENT_DIR . '/object-cache.php') => 'what pages read from object-cache.php cannot be seen',
        default => null,
    };
    if ($obstacle !== null) {
        header("X-SelectCache: bypass; $obstacle");

        return;
    }
    [$visitor, $times] = [new Visitor(), timesOfCode()];
    // The salts seal pages where the database needs no password. Those of the sample file are all the same phrase.
    $salts = setting('AUTH_KEY') !== setting('AUTH_SALT') ? setting('AUTH_KEY') . setting('AUTH_SALT') : '';
    $password = setting('DB_PASSWORD') . $salts;
    $page = \SelectCache\cachePage(
        key: serialize([ABSPATH, $GLOBALS['wp_version'], $times, $visitor->key]),
        trusted: [
            'wp_fix_server_vars', 'wp_magic_quotes', // These rewrite whole arrays.
            'wp-includes/vars.php', 'wp_is_json_request', 'wp_is_mobile',
            Visitor::class . '::__construct', Visitor::class . '::isAsCoreSaw',
            ...(array) setting('SELECTCACHE_TRUSTED'),
        ],
        explain: (bool) (setting('SELECTCACHE_EXPLAIN') ?? WP_DEBUG),
        login: [setting('DB_HOST') . '/' . setting('DB_NAME'), (string) setting('DB_USER'), $password],
        derived: $visitor->derived(),
    );
    if ($page === null) {
        return;
    }
    // A folder's time counts whole seconds, and opcache may run the old code for two more.
    if (array_filter($times, static fn (int $time): bool => abs(time() - $time) < 5) !== []) {
        $page->cancel('a plugin or a theme has just changed');
    }
    add_filter('wp_is_mobile', [$visitor, 'noteMobile'], PHP_INT_MIN);
    add_filter('nocache_headers', allowNotFound(...), PHP_INT_MIN);
    // This puts finish() after the shutdown functions that are still to be registered.
    register_shutdown_function(register_shutdown_function(...), finish(...), $page, new Reads($page), $visitor);
}

function finish(Page $page, Reads $reads, Visitor $visitor): void
{
    $objection = match (true) {
        !did_action('wp_loaded') => 'WordPress did not finish loading',
        defined('DONOTCACHEPAGE') => 'DONOTCACHEPAGE is defined',
        (bool) wp_using_ext_object_cache() => 'it used an external object cache',
        !empty($GLOBALS['current_user']->ID) => 'a user is logged in',
        !$visitor->isAsCoreSaw() => 'WordPress took the visitor for another browser',
        default => null,
    };
    if ($objection !== null) {
        $page->cancel($objection);

        return;
    }
    if (!setting('DISABLE_WP_CRON')) {
        expireWithSchedule($page);
    }
    $reads->confirm();
}

if (setting('WP_USE_THEMES')) {
    start();
}
