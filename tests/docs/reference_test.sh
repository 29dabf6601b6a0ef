#!/usr/bin/env bash
# Fails if the manual's list of passes is not what the plugins and the shipped pipelines now give.
diff -u docs/passes.md tests/docs/passes.md && exit
echo "docs/passes.md is stale. Refresh it with: tools/bazel run //tests/docs:refresh"
exit 1
