#!/usr/bin/env bash
# Runs the staged program in the folder where the user called `bazel run`.
set -euo pipefail

program=$(readlink -f "$0.runfiles/spvpass/stage/bin/spvpass")
cd "${BUILD_WORKING_DIRECTORY:-.}"
exec "$program" "$@"
