# A public site on one machine. docs/operators/deploying.md says how to use it.
name: nertz

x-nertz: &nertz
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  stop_grace_period: 15s
  ulimits: { nofile: 65536 }
  env_file: .env
  environment:
    NERTZ_HOSTS: ${NERTZ_HOSTS:?put your site's domain in deploy/.env}
    NERTZ_BEHIND_PROXY: "1"
    NERTZ_LOG_JSON: "1"
    DATABASE_URL: postgres://nertz:${POSTGRES_PASSWORD:?put a password of letters and digits in deploy/.env}@postgres/nertz
    REDIS_URL: redis://redis:6379/0
  volumes: ["data:/data"]

services:
  # Gets the certificate, and renews it. If tls/ holds one of your own, it serves that instead.
  proxy:
    image: caddy:2-alpine
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    ulimits: { nofile: 65536 }
    environment:
      NERTZ_HOSTS: ${NERTZ_HOSTS}
      CADDY_UPSTREAM: web:8000
    command:
      - sh
      - -ac
      - |
        CADDY_SITES=$$(echo "$$NERTZ_HOSTS" | tr , ' ')
        if [ -f /tls/fullchain.pem ]; then CADDY_TLS='tls /tls/fullchain.pem /tls/privkey.pem'; fi
        exec caddy run --config /etc/caddy/Caddyfile
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./tls:/tls:ro
      - certificates:/data
    depends_on: [web]

  # Migrates, then runs the web processes, one worker and beat.
  web:
    <<: *nertz
    command: serve --host 0.0.0.0 --web ${WEB_PROCESSES:-2}
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  worker:
    <<: *nertz
    command: worker
    healthcheck: { disable: true }
    depends_on:
      web: { condition: service_healthy }

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: nertz
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: { test: pg_isready -h 127.0.0.1 -U nertz, interval: 2s, retries: 30 }

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: redis-server --appendonly yes --appendfsync ${REDIS_APPENDFSYNC:-always} --maxmemory-policy noeviction
    volumes: ["redis:/data"]
    healthcheck: { test: redis-cli ping | grep PONG, interval: 2s, retries: 30 }

volumes:
  certificates:
  data:
  postgres:
  redis:
