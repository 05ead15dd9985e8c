# From the top of the checkout: docker build -f deploy/Dockerfile -t resumegate .
ARG NODE_VERSION=24

# The full image has the compiler that SQLite may need.
FROM node:${NODE_VERSION}-bookworm AS build
WORKDIR /opt/resumegate
COPY package.json package-lock.json ./
COPY scripts scripts
RUN node scripts/set-up.mjs install
COPY . .
RUN npm run build \
  && npm prune --omit=dev --no-save --no-audit --no-fund \
  && rm -rf .next/cache \
  && mkdir /opt/built \
  && cp -a --parents package.json next.config.js bin dist examples prisma/migrations public .next node_modules /opt/built

FROM node:${NODE_VERSION}-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /opt/resumegate/bin/resumegate.js /usr/local/bin/resumegate
COPY --from=build /opt/built /opt/resumegate
ENV RESUMEGATE_HOST=0.0.0.0 PORT=3000 RESUMEGATE_DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
# The first good answer ends the start period. It is long for the migration of a large database.
HEALTHCHECK --interval=15s --timeout=10s --start-period=1h \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
# tini hands SIGTERM to Node, and collects what the built-in example's stages leave behind.
ENTRYPOINT ["tini", "--", "resumegate"]
CMD ["serve"]
