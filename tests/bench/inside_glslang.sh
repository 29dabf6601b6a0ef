#!/usr/bin/env bash
# Starts inside_glslang.py from Bazel's runfiles, with the pinned Python and glslang.
exec external/python/bin/python3 -B tests/bench/inside_glslang.py stage external/oracle/bin/glslang "$@"
