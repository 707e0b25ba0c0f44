--TEST--
A cookie that is sent under two spellings does not put its second value in other visitors' pages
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
