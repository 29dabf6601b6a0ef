"""Lays out the installed tree among Bazel's outputs."""

def _copy(ctx, source, destination):
    # A copy, not a link: the program finds its plugins from its own resolved path.
    out = ctx.actions.declare_file(ctx.label.name + "/" + destination)
    ctx.actions.run(
        executable = "cp",
        arguments = [source.path, out.path],
        inputs = [source],
        outputs = [out],
        mnemonic = "Stage",
        use_default_shell_env = True,
    )
    return out

# A fresh folder keeps out plugins left over from earlier builds.
_INDEX = """
set -e
program=$1 index=$2
shift 2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
for plugin; do cp "$plugin" "$folder"; done
"$program" passes --index --plugin-path "$folder" >"$index"
"""

def _index(ctx):
    out = ctx.actions.declare_file(ctx.label.name + "/lib/spvpass/passes.index")
    ctx.actions.run_shell(
        command = _INDEX,
        arguments = [file.path for file in [ctx.file.program, out] + ctx.files.plugins],
        inputs = [ctx.file.program] + ctx.files.plugins,
        outputs = [out],
        mnemonic = "IndexPasses",
        use_default_shell_env = True,
    )
    return out

def _stage_impl(ctx):
    files = [_copy(ctx, ctx.file.program, "bin/spvpass"), _index(ctx)]
    files += [_copy(ctx, file, "lib/spvpass/" + file.basename) for file in ctx.files.plugins]
    for target, folder in ctx.attr.folders.items():
        files += [_copy(ctx, file, folder + "/" + file.basename) for file in target.files.to_list()]
    return DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files))

stage = rule(
    doc = "Makes a folder, named after the target, that holds what an installation does.",
    implementation = _stage_impl,
    attrs = {
        "folders": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "Other files, and the folder that each group goes to.",
        ),
        "plugins": attr.label_list(allow_files = True),
        "program": attr.label(allow_single_file = True),
    },
)
