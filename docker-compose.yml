# The demo shop on http://127.0.0.1:8080. The passwords are a demo's: only nginx can be reached from outside.
#
#   docker compose up                 SHOP_PORT chooses another port
#   docker compose run --rm bench     the page benchmark; it prints the address of its chart

x-build: &build
  context: .
  dockerfile: docker/Dockerfile
  args:
    BASE: ${SELECTCACHE_BASE_IMAGE:-debian:13-slim}

x-confined: &confined
  networks: [backend]
  # Otherwise Docker asks outside for the name of a container that is away, and the look-up can take 10 s.
  dns_opt: ["ndots:1"]
  dns_search: .
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-address: &address
  SHOP_URL: http://127.0.0.1:${SHOP_PORT:-8080}

x-cache-login: &cache-login
  SELECTCACHE_CREDENTIALS: shop:cache-demo

x-shop-environment: &shop-environment
  <<: [*address, *cache-login]
  SHOP_DSN: mysql:host=database;dbname=shop;charset=utf8mb4
  SHOP_USER: shop
  SHOP_PASSWORD: &shop-password shop-demo
  SELECTCACHE_SERVERS: &servers cache1:11211,cache2:11211,cache3:11211

x-cache: &cache
  <<: *confined
  build: {<<: *build, target: cache}
  command: [-m, "64"]
  environment: *cache-login

x-healthy: &healthy
  condition: service_healthy

services:
  database:
    <<: *confined
    build: {<<: *build, target: database}
    environment:
      SHOP_PASSWORD: *shop-password
      FOLLOWER_PASSWORD: &follower-password follower-demo
      SHOP_PRODUCTS: ${SHOP_PRODUCTS:-100000}
    tmpfs: [/tmp, "/run/mysqld:uid=65534"]
    volumes: [data:/data]

  cache1: *cache
  cache2: *cache
  cache3: *cache

  follower:
    <<: *confined
    build: {<<: *build, target: follower}
    command: [--dsn, "mysql:host=database", --user, follower, --servers, *servers]
    environment:
      <<: *cache-login
      SELECTCACHE_DB_PASSWORD: *follower-password
    depends_on: {database: *healthy, cache1: *healthy, cache2: *healthy, cache3: *healthy}

  php:
    <<: *confined
    build: {<<: *build, target: php}
    environment: *shop-environment
    depends_on: {follower: *healthy}

  web:
    <<: *confined
    build: {<<: *build, target: web}
    networks: [backend, frontend]
    ports: ["127.0.0.1:${SHOP_PORT:-8080}:8080"]
    environment: *address
    volumes: ["results:/results:ro"]
    depends_on: {php: *healthy}

  bench:
    <<: *confined
    profiles: [bench]
    build: {<<: *build, target: bench}
    environment: *shop-environment
    volumes: [results:/results]
    depends_on: {web: *healthy}

networks:
  frontend: {}
  backend:
    internal: true

volumes:
  data: {}
  results: {}
