# Untested: this file has never been built. The same install, outside a container, is in the tests.
FROM python:3.11-slim

RUN pip install --no-cache-dir uv
WORKDIR /app
# .dockerignore lets in the source and the settings in clinic/, and never a key, a workbook or a database.
COPY . .
RUN uv sync --locked --no-dev --no-editable --no-cache && useradd --create-home --uid 1000 creneau

USER creneau
ENV PATH=/app/.venv/bin:$PATH HOST=0.0.0.0 PORT=8080 CLINIC=/clinic
EXPOSE 8080
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz')"]
CMD ["sh", "-c", "exec creneau run \"$CLINIC\""]
