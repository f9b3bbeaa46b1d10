# The image that `schedpolicy export POLICY --to extender --image NAME` deploys: docker build -t NAME .
ARG BASE=python:3.12-slim

FROM ${BASE} AS build
COPY . /source
RUN python -m venv /opt/schedpolicy && /opt/schedpolicy/bin/pip install --no-cache-dir "/source[serve,cel]"

FROM ${BASE}
COPY --from=build /opt/schedpolicy /opt/schedpolicy
ENV PATH=/opt/schedpolicy/bin:$PATH PYTHONUNBUFFERED=1
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["schedpolicy"]
CMD ["--help"]
