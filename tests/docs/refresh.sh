#!/usr/bin/env bash
# Rewrites the manual's list of passes.
set -euo pipefail
cat tests/docs/passes.md >"$BUILD_WORKSPACE_DIRECTORY/docs/passes.md"
