#!/bin/bash
# Succeeds if one of the named clock servers holds the key that a follower keeps alive while it is caught up.
for host in "$@"; do
    (exec 3<>"/dev/tcp/$host/11211" && printf 'mg sc:clock:follower\r\n' >&3 && read -rt 1 reply <&3 &&
        [[ $reply == HD* ]]) && exit 0
done
exit 1
