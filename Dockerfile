FROM python:3.12-slim AS build
WORKDIR /source
COPY . .
# `--build-arg EXTRAS=[local]` adds the nli judge, and several gigabytes.
ARG EXTRAS=""
RUN python -m venv /opt/knovaryn \
    && /opt/knovaryn/bin/pip install --no-cache-dir --constraint requirements.lock ".${EXTRAS}"

FROM python:3.12-slim
RUN useradd --create-home --uid 1000 knovaryn && install --directory --owner knovaryn --mode 700 /data
COPY --from=build /opt/knovaryn /opt/knovaryn
ENV PATH=/opt/knovaryn/bin:$PATH KNOVARYN_HOME=/data
USER knovaryn
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", "from knovaryn_site.listening import answers; exit(not answers('127.0.0.1', 8000))"]
ENTRYPOINT ["knovaryn"]
CMD ["serve", "--host", "0.0.0.0"]
