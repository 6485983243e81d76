# A host in a container. docs/hosting.md says how to run it.

FROM python:3.11-slim-bookworm AS build
# Build with --build-arg EXTRAS=postgres to leave out the embedded model.
ARG EXTRAS=local,postgres
WORKDIR /source
COPY . .
RUN python -m venv /opt/hustings \
    && /opt/hustings/bin/pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
# The font is for Chinese charts, and libgomp is for the embedded model.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fonts-wqy-microhei libgomp1 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --no-create-home --shell /usr/sbin/nologin hustings \
    && install --directory --owner hustings --group hustings --mode 700 /data
COPY --from=build /opt/hustings /opt/hustings

# A published port reaches only a process that listens on every address. That puts the host in public mode.
ENV PATH=/opt/hustings/bin:$PATH \
    HOME=/data \
    XDG_DATA_HOME=/data \
    HUSTINGS_HOST=0.0.0.0 \
    HUSTINGS_PORT=8081
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8081

HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["python", "-I", "-c", "import http.client, os, sys; host = http.client.HTTPConnection('127.0.0.1', int(os.environ.get('HUSTINGS_PORT') or 8081), timeout=5); host.request('GET', '/healthz'); answer = host.getresponse(); print(answer.read().decode()); sys.exit(answer.status != 200)"]

# As process 1, Hustings would ignore a SIGTERM that came while it was starting. tini passes it on.
ENTRYPOINT ["tini", "--", "hustings"]
CMD ["serve"]
