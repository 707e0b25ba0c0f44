--TEST--
The meta commands give leases, serve stale items and take binary keys
--FILE--
<?php
namespace ServerTest;

require __DIR__ . '/server.inc';

transcript(start(), <<<'TEXT'
    mg lease N3000 v|mg lease N3000 v
    ms lease 3 F5 q|new|mg lease v f s t h Oid|mg lease h
    md lease I|mg lease v|mg lease v
    ms lease 3 I C1|old|mg lease v
    ms lease 1 T3000|x|mg lease R1000|mg lease R5000|mg lease R5000
    ms lease 1 ME|y|ms lease 1 MA|y|ms lease 1 C1|z|mg lease v
    mg missing q v|mg missing k Oid|md missing|ma missing
    ma count N0 J10 v|ma count D5 v|ma count MD D99 v
    mg YSBi b N0 k|ms YSBi 1 b k|x|md YSBi b k
    ms a 9 !|flush_all|mg lease s
    mg a O12345678901234567890123456789012
    md lease O123456789012345678901234567890123|mg lease
    TEXT);
?>
--EXPECT--
mg lease N3000 v|mg lease N3000 v => VA 0 W||VA 0 Z
ms lease 3 F5 q|new|mg lease v f s t h Oid|mg lease h => VA 3 f5 s3 t-1 h0 Oid|new|HD h1
md lease I|mg lease v|mg lease v => HD|VA 3 X W|new|VA 3 Z X|new
ms lease 3 I C1|old|mg lease v => HD|VA 3 Z X|old
ms lease 1 T3000|x|mg lease R1000|mg lease R5000|mg lease R5000 => HD|HD|HD W|HD Z
ms lease 1 ME|y|ms lease 1 MA|y|ms lease 1 C1|z|mg lease v => NS|HD|EX|VA 2|xy
mg missing q v|mg missing k Oid|md missing|ma missing => EN kmissing Oid|NF|NF
ma count N0 J10 v|ma count D5 v|ma count MD D99 v => VA 2|10|VA 2|15|VA 1|0
mg YSBi b N0 k|ms YSBi 1 b k|x|md YSBi b k => HD kYSBi b W|HD kYSBi b|HD kYSBi b
ms a 9 !|flush_all|mg lease s => CLIENT_ERROR invalid flag|HD s2
mg a O12345678901234567890123456789012 => EN O12345678901234567890123456789012
md lease O123456789012345678901234567890123|mg lease => CLIENT_ERROR opaque token too long|HD
