#!/usr/bin/env bash
# Gradescope runs this once, to build its image. The checker itself is in source/lib.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}/source"

find_python() {
  for name in python3 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  return 1
}

if ! find_python >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update
  apt-get install -y python3 python3-venv
  find_python >/dev/null || apt-get install -y python3.11 python3.11-venv
fi

"$(find_python)" -m venv venv
venv/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
