"""Gathers everything that an installation holds into one archive."""

def _destination(ctx, file):
    for start, replacement in ctx.attr.moves.items():
        if file.short_path.startswith(start):
            return replacement + file.short_path.removeprefix(start)
    fail("No entry of `moves` says where %s goes." % file.short_path)

def _installation_archive_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".tar")
    arguments = ctx.actions.args()
    arguments.add_all(["-B", ctx.file._script, out])
    for file in ctx.files.srcs:
        arguments.add_all(["--file", _destination(ctx, file), file])
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = [arguments],
        inputs = ctx.files.srcs + ctx.files._modules + [ctx.file._script],
        outputs = [out],
        mnemonic = "Package",
    )
    return DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))

installation_archive = rule(
    doc = "Makes <name>.tar, with the man page, completions and schema that the program describes.",
    implementation = _installation_archive_impl,
    attrs = {
        "moves": attr.string_dict(
            doc = "How a file's path starts, and what replaces that. The first match counts.",
        ),
        "srcs": attr.label_list(allow_files = True),
        "_modules": attr.label(default = "//tools:manual.py", allow_files = True),
        "_python": attr.label(default = "@python", allow_single_file = True),
        "_script": attr.label(default = "//tools:package.py", allow_single_file = True),
    },
)
