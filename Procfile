web: HOST=${HOST:-0.0.0.0} creneau run "${CLINIC:-.}"
