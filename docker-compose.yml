name: rotowalk

# PostgreSQL and Redis have no network at all, only sockets in volumes. So there is no password.
x-rotowalk: &rotowalk
  build: .
  init: true
  restart: unless-stopped
  environment:
    ROTOWALK_DATABASE: postgresql://rotowalk@/rotowalk?host=/run/postgresql
    ROTOWALK_REDIS: unix:///run/redis/redis.sock
    # A proxy on this machine reaches the server from Docker's own network.
    ROTOWALK_PROXIES: 172.16.0.0/12,192.168.0.0/16
  volumes:
    - data:/data
    - postgres-socket:/run/postgresql
    - redis-socket:/run/redis
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  server:
    <<: *rotowalk
    command: [rotowalk, serve]
    ports:
      # For this machine only, where a TLS proxy can pass it on.
      - 127.0.0.1:8470:8470

  worker:
    <<: *rotowalk
    command: [rotowalk, worker]
    healthcheck:
      disable: true # The image's check is for the server.

  postgres:
    image: postgres:18
    restart: unless-stopped
    network_mode: none
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: rotowalk
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - postgres:/var/lib/postgresql
      - postgres-socket:/run/postgresql
    healthcheck:
      # On its own loopback, it answers only once the first start has made the database.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, rotowalk]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    network_mode: none
    # Jobs are rows in the database, so Redis has nothing to save.
    command: [redis-server, --save, "", --port, "0", --unixsocket, /data/redis.sock, --unixsocketperm, "777"]
    volumes:
      - redis-socket:/data
    healthcheck:
      test: [CMD, redis-cli, -s, /data/redis.sock, ping]
      interval: 2s

volumes:
  data:
  postgres:
  postgres-socket:
  redis-socket:
