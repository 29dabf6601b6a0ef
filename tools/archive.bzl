"""Static archives whose only global symbols start with spvp_, so that they clash with nothing."""

def _tools(ctx):
    return ctx.attr._toolchain[cc_common.CcToolchainInfo]

def _seal(ctx, name, inputs, linked, renames = []):
    """Joins objects into one, and makes their other symbols local."""
    out = ctx.actions.declare_file("_sealed/%s/%s.o" % (ctx.label.name, name))
    tools = _tools(ctx)

    # Under link-time optimisation the objects hold no machine code until the compiler joins them.
    # In several partitions, the SDK's inline functions would become global symbols.
    linker = [tools.compiler_executable, "-nostdlib"]
    if "-flto" in ctx.fragments.cpp.conlyopts:
        linker.append("-flinker-output=nolto-rel -flto-partition=one")
    ctx.actions.run_shell(
        command = " ".join(
            linker + ["-r -o", out.path, '"$@" &&', tools.objcopy_executable] +
            renames + ["--wildcard --keep-global-symbol='spvp_*'", out.path],
        ),
        arguments = linked,
        inputs = depset(inputs, transitive = [tools.all_files]),
        outputs = [out],
        mnemonic = "SealObject",
        use_default_shell_env = True,
    )
    return out

def _archive(ctx, objects):
    ctx.actions.run(
        executable = _tools(ctx).ar_executable,
        arguments = ["rcsD", ctx.outputs.out.path] + [file.path for file in objects],
        inputs = depset(objects, transitive = [_tools(ctx).all_files]),
        outputs = [ctx.outputs.out],
        mnemonic = "Archive",
        use_default_shell_env = True,
    )

def _link_inputs(target):
    """The objects that are always linked, and the archives that they draw on."""
    objects, archives = [], []
    for linker_input in target[CcInfo].linking_context.linker_inputs.to_list():
        for library in linker_input.libraries:
            if library.alwayslink:
                objects += library.pic_objects or library.objects
            else:
                archives.append(library.pic_static_library or library.static_library)
    return objects, archives

def _sealed_archive_impl(ctx):
    objects, archives = _link_inputs(ctx.attr.library)
    linked = [file.path for file in objects] + ["-Wl,-("] + [file.path for file in archives] + ["-Wl,-)"]
    _archive(ctx, [_seal(ctx, "spvpass", objects + archives, linked)])

_COMMON = {
    "out": attr.output(mandatory = True),
    "_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
}

sealed_archive = rule(
    doc = "Holds an alwayslink library and what it needs of its dependencies.",
    implementation = _sealed_archive_impl,
    fragments = ["cpp"],
    attrs = _COMMON | {"library": attr.label(providers = [CcInfo])},
)

_ObjectsInfo = provider("The objects of plugins.", fields = ["by_plugin"])

def _plugin_objects_impl(target, ctx):
    if ctx.rule.kind != "filegroup":
        objects = target[OutputGroupInfo].compilation_outputs.to_list()
        return _ObjectsInfo(by_plugin = {target.label.name: objects})
    by_plugin = {}
    for member in ctx.rule.attr.srcs:
        by_plugin.update(member[_ObjectsInfo].by_plugin)
    return _ObjectsInfo(by_plugin = by_plugin)

_plugin_objects = aspect(implementation = _plugin_objects_impl, attr_aspects = ["srcs"])

def _plugin_archive_impl(ctx):
    table = ctx.attr.table[OutputGroupInfo].compilation_outputs.to_list()
    members = [_seal(ctx, "_table", table, [file.path for file in table])]
    for name, objects in ctx.attr.plugins[_ObjectsInfo].by_plugin.items():
        rename = "--redefine-sym=spvp_plugin_descriptor=spvp_shipped_" + name.replace("-", "_")
        members.append(_seal(ctx, name, objects, [file.path for file in objects], [rename]))
    _archive(ctx, members)

plugin_archive = rule(
    doc = "Holds the objects that the plugins' shared objects were linked from, and their table.",
    implementation = _plugin_archive_impl,
    fragments = ["cpp"],
    attrs = _COMMON | {
        "plugins": attr.label(aspects = [_plugin_objects], doc = "A filegroup."),
        "table": attr.label(doc = "A library that refers to each as spvp_shipped_NAME."),
    },
)
