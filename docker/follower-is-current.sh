#!/bin/bash
# Succeeds if one of the named clock servers has the flag up that a follower raises while it is caught up.

# The flags are the fifth number in the reply that docs/internals/protocol.md specifies. A byte below 128 ends a number.
has_follower() (
    login=${SELECTCACHE_CREDENTIALS/:/ }
    exec 3<>"/dev/tcp/$1/11211" && printf 'set login 0 0 %d\r\n%s\r\nlg sc:log\r\n' ${#login} "$login" >&3 &&
        read -rt 1 <&3 && read -rt 1 status size <&3 && [[ $status == VA ]] || exit
    numbers=0
    for byte in $(timeout 1 head -c "${size%$'\r'}" <&3 | od -An -v -tu1); do
        ((numbers == 4)) && exit $((!(byte & 8)))
        ((numbers += byte < 128))
    done
    exit 1
)

for host in "$@"; do
    has_follower "$host" && exit 0
done
exit 1
