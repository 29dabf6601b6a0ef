#!/usr/bin/env bash
# Copies the staged tree into PREFIX. Bazel starts it beside that tree.
set -euo pipefail

if [[ $# != 1 || -z $1 || $1 == -* ]]; then
  echo "usage: tools/bazel run //:install -- PREFIX" >&2
  exit 2
fi
prefix=$1
[[ $prefix == /* ]] || prefix=${BUILD_WORKING_DIRECTORY:-$PWD}/$prefix

cd stage
find -L . -type f -print0 | while IFS= read -r -d '' file; do
  case $file in
    ./bin/* | *.so) mode=755 ;;
    *) mode=644 ;;
  esac
  install -D -m "$mode" "$file" "$prefix/${file#./}"
done
echo "Installed $prefix/bin/spvpass"
