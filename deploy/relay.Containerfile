# A relay. From the repository's root:
#     docker build -f deploy/relay.Containerfile -t tnx-relay .
#     docker run --network host tnx-relay
# It must see each player's own address, which a published port may hide.
FROM docker.io/library/rust:1-trixie AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package tnx-relay

FROM docker.io/library/debian:trixie-slim
COPY --from=build /src/target/release/tnx-relay /usr/local/bin/
USER 65532:65532
EXPOSE 7770/udp
# It keeps nothing that is worth waiting for.
STOPSIGNAL SIGKILL
ENTRYPOINT ["/usr/local/bin/tnx-relay"]
