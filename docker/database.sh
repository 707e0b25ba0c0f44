#!/bin/bash
# Starts MariaDB with a binlog. The first start fills /data from sql/, with the network off.
set -euo pipefail

options=(--no-defaults --datadir=/data/mysql --skip-name-resolve --character-set-server=utf8mb4
    --innodb-buffer-pool-size=512M --innodb-flush-log-at-trx-commit=2)

accounts() {
    cat <<SQL
CREATE USER shop IDENTIFIED BY '$SHOP_PASSWORD', follower IDENTIFIED BY '$FOLLOWER_PASSWORD';
GRANT SELECT, INSERT, UPDATE, TRIGGER, SHOW VIEW ON shop.* TO shop;
GRANT REPLICATION SLAVE, REPLICATION CLIENT, SELECT, TRIGGER, SHOW VIEW, PROCESS ON *.* TO follower;
SQL
}

if [[ ! -e /data/seeded ]]; then
    echo "Generating the shop's data"
    rm -rf /data/mysql
    mariadb-install-db "${options[@]}" --force --skip-test-db --auth-root-socket-user=nobody >/dev/null
    mariadbd "${options[@]}" --skip-networking &
    until mariadb --execute 'CREATE DATABASE shop' 2>/dev/null; do
        kill -0 $!
        sleep 0.2
    done
    { echo "SET @products = $SHOP_PRODUCTS;" && cat /shop/sql/*.sql && accounts; } | mariadb shop >/dev/null
    kill $!
    wait
    touch /data/seeded
fi

# The health check's bare connections would each log a warning.
exec mariadbd "${options[@]}" --log-warnings=1 --server-id=1 --log-bin=binlog --binlog-format=ROW --expire-logs-days=1
