# The images of docker-compose.yml. None runs as root, and only the build stage has a compiler.
ARG BASE=debian:13-slim

FROM $BASE AS base
COPY docker/install-packages.sh /usr/local/bin/install-packages
RUN install-packages libevent-2.1-7t64 libmariadb3 libsodium23 libssl3t64 && install -d -o nobody /results

FROM base AS php-base
RUN install-packages php8.4-cli php8.4-fpm php8.4-mysql php8.4-mbstring

FROM php-base AS build
RUN install-packages gcc libc6-dev make pkg-config php8.4-dev \
    libxxhash-dev liblz4-dev libmd-dev libsodium-dev libssl-dev libmariadb-dev libevent-dev libzstd-dev zlib1g-dev
WORKDIR /source
COPY Makefile VERSION ./
COPY scripts/*.mk scripts/
COPY ext ext
COPY follow follow
COPY server server
RUN make --silent --jobs="$(nproc)" CFLAGS=-O2 all

FROM base AS cache
COPY --from=build /source/build/selectcached /usr/local/bin/
COPY docker/cache.sh /usr/local/bin/
USER nobody
HEALTHCHECK --interval=5s CMD ["bash", "-c", ": </dev/tcp/127.0.0.1/11211"]
ENTRYPOINT ["cache.sh"]

FROM base AS follower
COPY --from=build /source/build/selectcache-follow /usr/local/bin/
COPY docker/follower-is-current.sh /usr/local/bin/
USER nobody
HEALTHCHECK --interval=5s CMD ["follower-is-current.sh", "cache1", "cache2"]
ENTRYPOINT ["selectcache-follow"]

FROM base AS database
RUN install-packages mariadb-server-core mariadb-client-core && install -d -o nobody /data /run/mysqld
COPY docker/database.sh /usr/local/bin/
COPY sql /shop/sql
USER nobody
HEALTHCHECK --interval=5s --start-period=10m CMD ["bash", "-c", ": </dev/tcp/127.0.0.1/3306"]
ENTRYPOINT ["database.sh"]

FROM base AS web
RUN install-packages nginx
COPY docker/nginx.conf /etc/nginx/nginx.conf
COPY demo-app/public /shop/demo-app/public
USER nobody
HEALTHCHECK --interval=5s CMD ["bash", "-c", ": </dev/tcp/127.0.0.1/8080"]
ENTRYPOINT ["sh", "-c", "echo \"The shop is at $SHOP_URL\" && exec nginx -e stderr"]

FROM php-base AS php
COPY --from=build /source/build/selectcache.so /usr/local/lib/php/
COPY docker/php.ini /etc/php/8.4/mods-available/selectcache.ini
COPY docker/fpm.conf /etc/php/8.4/fpm/php-fpm.conf
COPY cli /shop/cli
RUN phpenmod selectcache && ln -s /shop/cli/selectcache /usr/local/bin/
COPY demo-app /shop/demo-app
USER nobody
HEALTHCHECK --interval=5s CMD ["bash", "-c", ": </dev/tcp/127.0.0.1/9000"]
ENTRYPOINT ["php-fpm8.4", "--nodaemonize"]

FROM php AS bench
USER root
RUN install-packages wrk
COPY harness /shop/harness
COPY bench /shop/bench
COPY docker/bench.sh /usr/local/bin/
USER nobody
HEALTHCHECK NONE
ENTRYPOINT ["bench.sh"]
