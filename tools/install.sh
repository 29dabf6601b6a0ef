#!/usr/bin/env bash
# Unpacks the archive of an installation into PREFIX. Bazel starts it beside that archive.
set -euo pipefail
# An installation is for every user, even where the one who installs it keeps files private.
umask 022

usage() {
  echo "usage: tools/bazel run //:install -- [--links] [--force] PREFIX
  --links  Also make spirv-opt, spirv-val, spirv-as, spirv-dis and spirv-link, as links to spvpass.
  --force  Replace other packages' files: those four programs, and include/spirv."
}

fail() {
  echo "install: error: $*" >&2
  exit 1
}

links=()
force=
prefixes=()
for word; do
  case $word in
    --links) links=(bin/spirv-{opt,val,as,dis,link}) ;;
    --force) force=yes ;;
    -h | --help) usage && exit 0 ;;
    -* | '') usage >&2 && exit 2 ;;
    *) prefixes+=("$word") ;;
  esac
done
((${#prefixes[@]} == 1)) || { usage >&2 && exit 2; }
prefix=${prefixes[0]}
[[ $prefix == /* ]] || prefix=${BUILD_WORKING_DIRECTORY:-$PWD}/$prefix

tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
tar -xf installation.tar -C "$tree" --strip-components=1
manifest=share/spvpass/manifest
mapfile -t files <"$tree/$manifest"
declare -A earlier=()
if [[ -f $prefix/$manifest ]]; then
  while IFS= read -r file; do
    [[ -z $file || /$file/ == */../* ]] || earlier[$file]=yes
  done <"$prefix/$manifest"
fi

# Whether installing a file would destroy one that spvpass did not put there.
is_foreign() {
  [[ -e $prefix/$1 && -z ${earlier[$1]:-} ]] || return 1
  case $1 in
    bin/spirv-*) [[ $(readlink "$prefix/$1") != spvpass ]] ;;
    include/spirv/*) ! cmp -s "$tree/$1" "$prefix/$1" ;;
    *) return 1 ;;
  esac
}

for file in "${links[@]}" "${files[@]}"; do
  if [[ -z $force ]] && is_foreign "$file"; then
    fail "$prefix/$file is another package's. Choose another prefix, or replace it with --force."
  fi
done
{ mkdir -p "$prefix" && [[ -w $prefix ]]; } 2>/dev/null || fail "Cannot write to the folder $prefix."

# A file is replaced rather than overwritten, so a program that is running keeps its own.
(cd "$tree" && tar -cf - --verbatim-files-from -T "$manifest") |
  (cd "$prefix" && tar -xf - --touch --no-same-owner)
for file in "${links[@]}"; do ln -sfn spvpass "$prefix/$file"; done

# A plugin left over from an earlier version could clash with the one that took over its passes.
for file in "${files[@]}"; do earlier[$file]=; done
for file in "${!earlier[@]}"; do
  [[ -z ${earlier[$file]} ]] || rm -f "$prefix/$file"
done
echo "Installed $(cd "$prefix" && pwd)/bin/spvpass"
