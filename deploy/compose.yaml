# A host and its PostgreSQL. From the top of the clone, with POSTGRES_PASSWORD set in .env:
#   docker compose --env-file .env -f deploy/compose.yaml up --build --detach
name: hustings

x-logging: &logging
  driver: local  # it rotates, and Docker's default does not

services:
  hustings:
    build: ..
    env_file: ../.env
    environment:
      HUSTINGS_HOST: 0.0.0.0
      HUSTINGS_PORT: "8081"
      HUSTINGS_DATABASE_URL: postgresql://hustings@database/hustings
      # Not in the URL, where some characters would need escaping.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env, and pass --env-file .env}
    ports:
      # Docker's published ports go around the machine's firewall, so this one is for loopback alone.
      - 127.0.0.1:8081:8081
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    ulimits:
      nofile: 65536
    logging: *logging

  database:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: hustings
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the first start runs a short-lived server on the Unix socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, hustings]
      interval: 5s
      start_period: 60s
    restart: unless-stopped
    logging: *logging

volumes:
  data:
  database:
