"""Makes the source archive from the lists that Bazel itself compiles, so the two cannot drift."""

_TargetsInfo = provider(
    "What the C and C++ targets under a target are made of.",
    fields = {
        "files": "Their sources and headers, generated ones included.",
        "objects": "The objects that Bazel compiled for them.",
        "records": "One JSON object for each of them.",
        "roots": "The labels of the target itself, or of the members of a filegroup.",
    },
)

_EDGES = ["deps", "implementation_deps", "srcs"]

def _infos(targets):
    return [target[_TargetsInfo] for target in targets if _TargetsInfo in target]

def _join(infos, field, direct = []):
    return depset(direct, transitive = [getattr(info, field) for info in infos])

def _name(label):
    return "%s//%s:%s" % (label.workspace_name, label.package, label.name)

def _own_files(rule):
    """Bazel builds for Linux, so a target lists the sources for Windows as its data."""
    for_windows = [file for file in rule.files.data if "_windows." in file.basename]
    linked = getattr(rule.files, "additional_linker_inputs", []) + rule.files.deps
    scripts = [file for file in linked if file.extension == "lds"]
    return rule.files.srcs + getattr(rule.files, "hdrs", []) + for_windows + scripts

def _targets_impl(target, ctx):
    rule = ctx.rule
    if "not-in-source-archive" in rule.attr.tags:
        return []
    below = _infos([each for edge in _EDGES for each in getattr(rule.attr, edge, [])])
    files, objects, records, roots = [], [], [], _join(below, "roots")
    if rule.kind in ("cc_binary", "cc_library"):
        files = _own_files(rule)
        objects = target[OutputGroupInfo].compilation_outputs.to_list()
        context = target[CcInfo].compilation_context
        records = [json.encode({
            "defines": context.defines.to_list() + rule.attr.local_defines,
            "deps": roots.to_list(),
            "files": {file.short_path: file.path for file in files},
            "label": _name(target.label),
            "objects": [file.path for file in objects],
            "options": rule.attr.copts,
        })]
        roots = depset([_name(target.label)])
    elif rule.kind != "filegroup":
        # What a generator reads or runs is not needed once its output is in the archive.
        return []
    return _TargetsInfo(
        files = _join(below, "files", files),
        objects = _join(below, "objects", objects),
        records = _join(below, "records", records),
        roots = roots,
    )

_targets = aspect(implementation = _targets_impl, attr_aspects = _EDGES)

def _source_archive_impl(ctx):
    infos = _infos(ctx.attr.products.keys())
    products = {}
    for target, kind in ctx.attr.products.items():
        products.setdefault(kind, []).extend(target[_TargetsInfo].roots.to_list())
    graph = ctx.actions.declare_file(ctx.label.name + ".json")
    records = [json.decode(record) for record in _join(infos, "records").to_list()]
    ctx.actions.write(graph, json.encode({"products": products, "targets": records}))

    toolchain = ctx.attr._toolchain[cc_common.CcToolchainInfo]
    arguments = ctx.actions.args()
    arguments.add_all(["-B", ctx.file._script, ctx.outputs.out, "--graph", graph])
    arguments.add_all(["--installation", ctx.file.installation, "--nm", toolchain.nm_executable])
    arguments.add_all("--cmake", ctx.files._cmake)
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = [arguments],
        inputs = depset(
            [graph, ctx.file.installation, ctx.file._script] + ctx.files._cmake + ctx.files._modules,
            transitive = [_join(infos, "files"), _join(infos, "objects"), toolchain.all_files],
        ),
        outputs = [ctx.outputs.out],
        mnemonic = "PackageSources",
    )

source_archive = rule(
    doc = "Makes a tarball of sources that CMake can build without Bazel, Python or a generator.",
    implementation = _source_archive_impl,
    attrs = {
        "installation": attr.label(
            allow_single_file = True,
            doc = "An installation's archive. Its files that are not compiled are taken as they are.",
        ),
        "out": attr.output(mandatory = True),
        "products": attr.label_keyed_string_dict(
            aspects = [_targets],
            doc = "Each target, and its kind. tools/cmake/products.cmake has a function for each kind.",
        ),
        "_cmake": attr.label(default = "//tools:cmake"),
        "_modules": attr.label(default = "//tools:source_modules"),
        "_python": attr.label(default = "@python", allow_single_file = True),
        "_script": attr.label(default = "//tools:package_source.py", allow_single_file = True),
        "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
