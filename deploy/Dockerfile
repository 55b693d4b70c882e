# Untested: written without a Docker engine at hand. Build from the repository's root:
#   docker build -f deploy/Dockerfile -t oopsdesk .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm pack --pack-destination /tmp

FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/oopsdesk-*.tgz /tmp/
RUN npm install --global /tmp/oopsdesk-*.tgz && install -d -o node /data
USER node
ENV OOPSDESK_DATA=/data
EXPOSE 3000
ENTRYPOINT ["oopsdesk"]
CMD ["serve", "--host", "0.0.0.0"]
