# Untested: this file has never been built. The same install, outside a container, is in the tests.
FROM python:3.11-slim

RUN pip install --no-cache-dir uv
WORKDIR /app
COPY pyproject.toml uv.lock README.md ./
COPY adapters adapters
COPY bot bot
COPY domain domain
COPY migrations migrations
RUN uv sync --locked --no-dev --no-editable --no-cache && useradd --uid 1000 creneau

USER creneau
ENV PATH=/app/.venv/bin:$PATH HOST=0.0.0.0 PORT=8080
EXPOSE 8080
VOLUME /clinic
HEALTHCHECK CMD ["python", "-c", "import os, urllib.request as r; r.urlopen(f'http://127.0.0.1:{os.environ[\"PORT\"]}/healthz')"]
CMD ["creneau", "run", "/clinic"]
