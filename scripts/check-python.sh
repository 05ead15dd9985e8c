#!/bin/sh
# Checks the format, lint and types of the Python client. Without ruff and mypy on PATH, micromamba fetches them.
set -eu
cd "$(dirname "$0")/.."
if ! command -v ruff >/dev/null || ! command -v mypy >/dev/null; then
  tools=$(mktemp -d)
  trap 'rm -rf "$tools"' EXIT
  micromamba create -q -y -p "$tools/env" --override-channels -c conda-forge ruff mypy >/dev/null
  PATH=$tools/env/bin:$PATH
fi
client=lib/runner/client/resumegate.py
ruff format --no-cache --check $client
ruff check --no-cache $client
mypy --strict --cache-dir=/dev/null $client
