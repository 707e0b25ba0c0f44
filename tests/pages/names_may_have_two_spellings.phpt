--TEST--
A cookie or header that is sent under two spellings does not put the wrong value in other visitors' pages
--SKIPIF--
<?php

require __DIR__ . '/skip.inc';
?>
--FILE--
<?php
require __DIR__ . '/Site.inc';

use Tests\Pages\Site;

$site = Site::start();

foreach (['filter_input(INPUT_COOKIE, "my_lang")', 'filter_input_array(INPUT_COOKIE)["my_lang"]'] as $code) {
    $path = $site->page("echo $code;", arguments: '');
    foreach (['; my.lang=de', '', '; my lang=fr', '; my[lang=it', '', '; my_lang2=es; a.b=1'] as $more) {
        $response = $site->get($path, ['Cookie' => "my_lang=en$more"]);
        echo "my_lang=en$more: $response->body", Site::isHit($response) ? ', a hit' : '', "\n";
    }
}

$path = $site->page('echo getenv("HTTP_X_LANG");');
$site->show('two headers', $path, ['X.Lang' => 'en', 'X-Lang' => 'de']);
$site->show('one', $path, ['X-Lang' => 'en']);
$site->show('one again', $path, ['X-Lang' => 'en']);
?>
--EXPECT--
my_lang=en; my.lang=de: de
my_lang=en: en
my_lang=en; my lang=fr: fr
my_lang=en; my[lang=it: it
my_lang=en: en, a hit
my_lang=en; my_lang2=es; a.b=1: en, a hit
my_lang=en; my.lang=de: de
my_lang=en: en
my_lang=en; my lang=fr: fr
my_lang=en; my[lang=it: it
my_lang=en: en, a hit
my_lang=en; my_lang2=es; a.b=1: en
two headers: 200 [miss] de
one: 200 [miss; by $_SERVER['HTTP_X_LANG']] en
one again: 200 [hit] en
