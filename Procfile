web: HOST=${HOST:-0.0.0.0} exec creneau run "${CLINIC:-.}"
