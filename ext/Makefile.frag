# Cancels PHP's rule for the committed arginfo header: it would download a parser whenever
# a checkout leaves the stub newer. `make arginfo` at the top of the tree regenerates it.
%_arginfo.h: %.stub.php
