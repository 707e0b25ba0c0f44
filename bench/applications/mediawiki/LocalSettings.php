<?php

/** A small wiki as its installer sets one up where there is APCu. It makes no request and sends no mail. */

declare(strict_types=1);

require __DIR__ . '/../prelude.php';

$wgSitename = 'Workshop';
$wgServer = 'http://' . getenv('WIKI_HOST');
$wgScriptPath = '';
$wgSecretKey = hash('sha256', getenv('WIKI_PASSWORD'));
$wgDBserver = getenv('WIKI_DATABASE');
$wgDBname = getenv('WIKI_SCHEMA');
$wgDBuser = getenv('WIKI_USER');
$wgDBpassword = getenv('WIKI_PASSWORD');
$wgMainCacheType = CACHE_ACCEL;
$wgParserCacheType = CACHE_ACCEL;
$wgCacheDirectory = getenv('WIKI_FOLDER');
$wgUploadDirectory = getenv('WIKI_FOLDER');
$wgEnableEmail = false;
$wgPingback = false;
$wgDefaultSkin = 'vector';
wfLoadSkin('Vector');

// All edits come from one address, seconds apart.
$wgRateLimits = [];
