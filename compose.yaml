# The web app, workers, PostgreSQL and Redis. See docs/deployment.md.
name: knovaryn

x-knovaryn: &knovaryn
  build: .
  init: true
  restart: unless-stopped
  env_file: .env # also KNOVARYN_URL, KNOVARYN_PROXIES and the keys of model endpoints
  environment:
    DATABASE_URL: postgres://knovaryn@postgres/knovaryn
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in the file .env}
    REDIS_URL: redis://redis:6379/0
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *knovaryn
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *knovaryn
    command: [worker]
    healthcheck:
      disable: true # the web app's /health/ counts the workers

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: knovaryn
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, knovaryn]
      interval: 5s

  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, ""] # it only carries job ids, which are sent again

volumes:
  database:
