# Settings go in a file named .env beside this one. See docs/operations/install.md.
name: resumegate

services:
  server:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      PORT: "3000"
      DATABASE_URL: postgresql://resumegate@database/resumegate
      # Apart from the URL, where some characters would have to be escaped.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?Put a password of your own in deploy/.env.}
    ports:
      # Plain HTTP, so only for a proxy on this host.
      - 127.0.0.1:3000:3000
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    # Longer than the server takes to finish what is in flight.
    stop_grace_period: 1m

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: resumegate
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the socket already answers while the database is first being made.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=resumegate]
      interval: 5s
      retries: 24
    restart: unless-stopped
    stop_grace_period: 1m

volumes:
  data:
  database:
