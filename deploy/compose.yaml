# Untested: written without a Docker engine at hand. The first admin's link is in `docker compose logs web`.
x-oopsdesk: &oopsdesk
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  depends_on:
    database: { condition: service_healthy }
  environment:
    DATABASE_URL: postgresql://oopsdesk:${POSTGRES_PASSWORD:?set a password of letters and digits}@database/oopsdesk
    OOPSDESK_URL: ${OOPSDESK_URL:-http://localhost:3000}

services:
  web:
    <<: *oopsdesk
    command: [serve, --host, 0.0.0.0, --no-jobs]
    ports: ["127.0.0.1:3000:3000"]
  worker:
    <<: *oopsdesk
    command: [worker]
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: oopsdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, oopsdesk]
      interval: 5s
    volumes: ["database:/var/lib/postgresql/data"]

volumes:
  database:
