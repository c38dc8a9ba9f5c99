FROM python:3.11-slim AS build
# Such as --build-arg EXTRAS=mpd,postgres
ARG EXTRAS=
COPY . /source
RUN python -m venv /opt/tunehelm \
    && /opt/tunehelm/bin/pip install --no-cache-dir "/source${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
# implicit's wheels leave OpenMP to the system.
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 1000 --create-home tunehelm && install -d -o tunehelm -m 700 /data
COPY --from=build /opt/tunehelm /opt/tunehelm
ENV PATH=/opt/tunehelm/bin:$PATH TUNEHELM_HOME=/data
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8765
HEALTHCHECK --start-period=1m CMD ["python", "-c", "from http.client import HTTPConnection as C; c = C('127.0.0.1', 8765); c.request('GET', '/v1/health'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["tunehelm"]
CMD ["serve", "--host", "0.0.0.0"]
