FROM python:3.14-slim AS build
RUN python -m venv /opt/rotowalk
COPY . /source
RUN /opt/rotowalk/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.14-slim
COPY --from=build /opt/rotowalk /opt/rotowalk
RUN useradd --uid 1000 --create-home rotowalk && install -d -o rotowalk -m 700 /data
# Numba keeps compiled code beside the source unless told otherwise, and that is read-only here.
# The model goes into the volume too, so that it is downloaded once for all workers.
ENV PATH=/opt/rotowalk/bin:$PATH \
    NUMBA_CACHE_DIR=/data/compiled \
    XDG_CACHE_HOME=/data/model \
    ROTOWALK_DATA=/data \
    ROTOWALK_HOST=0.0.0.0
USER 1000
VOLUME /data
EXPOSE 8470
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', os.getenv('ROTOWALK_PORT', 8470)); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
CMD ["rotowalk", "serve"]
