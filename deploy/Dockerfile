FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/nertz && /opt/nertz/bin/pip install --no-cache-dir /source

FROM python:3.13-slim
COPY --from=build /opt/nertz /opt/nertz
RUN useradd --system nertz && install -d -o nertz -m 700 /data
USER nertz
ENV PATH=/opt/nertz/bin:$PATH NERTZ_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s --interval=10s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["nertz"]
CMD ["serve", "--host", "0.0.0.0"]
