# docker build --build-arg VERSION=1.0.0 -t segmentd .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN deploy/build.sh "$VERSION" /out/usr/bin && mkdir -m 700 /out-data && mkdir -m 1777 /out/tmp

FROM scratch
# The certificate authorities are for a NATS cluster with a public certificate.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
COPY --from=build --chown=65532:65532 /out-data /data
USER 65532:65532
# On this address the server refuses to start without keys: see docs/deployment.md.
ENV SEGMENTD_ADDR=:8080 SEGMENTD_DATA=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["/usr/bin/segmentd", "--healthcheck"]
ENTRYPOINT ["/usr/bin/segmentd"]
