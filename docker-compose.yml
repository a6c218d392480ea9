name: rotowalk

x-rotowalk: &rotowalk
  build: .
  init: true
  restart: unless-stopped
  environment:
    ROTOWALK_REDIS: redis://redis:6379
  volumes:
    - data:/data
  depends_on:
    redis:
      condition: service_healthy

services:
  server:
    <<: *rotowalk
    command: [rotowalk, serve]
    ports:
      # For this machine only. Drop the address to let others in.
      - 127.0.0.1:8470:8470

  worker:
    <<: *rotowalk
    command: [rotowalk, worker]
    healthcheck:
      disable: true # The image's check is for the server.

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Jobs are rows in the database, so Redis has nothing to save.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  data:
