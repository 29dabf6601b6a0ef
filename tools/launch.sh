#!/usr/bin/env bash
# Runs the staged program in the folder where the user called `bazel run`.
set -euo pipefail

program=$(readlink -f "$0.runfiles/spvpass/stage/bin/spvpass")
# Only `bazel run` starts this script in its runfiles. Elsewhere, the variable is another program's.
if [[ .. -ef $0.runfiles ]]; then
  cd "${BUILD_WORKING_DIRECTORY:-.}"
  unset BUILD_WORKING_DIRECTORY
fi
exec "$program" "$@"
