"""The rules of an installed spvpass."""

load("@rules_cc//cc:defs.bzl", "cc_binary")

def spvpass_plugin(name, srcs, copts = [], linkopts = [], deps = [], **attributes):
    """Builds lib<name>.so, which sees the SDK and imports nothing from the host.

    Args:
      name: The plugin's name, as pipelines spell it.
      srcs: Its C or C++ sources and private headers.
      copts: More flags for the compiler.
      linkopts: More flags for the linker.
      deps: Libraries to link into it.
      **attributes: Passed to cc_binary.
    """
    cc_binary(
        name = name,
        srcs = srcs,
        copts = ["-fvisibility=hidden"] + copts,
        linkopts = ["-Wl,-z,defs", "-lm"] + linkopts,
        linkshared = True,
        deps = [Label("//:sdk")] + deps,
        **attributes
    )

def _tool_attributes(configuration):
    return {
        "plugins": attr.label_list(allow_files = [".so"], cfg = configuration),
        "_program": attr.label(default = Label("//:bin/spvpass"), allow_single_file = True),
        "_runtime": attr.label(default = Label("//:runtime")),
    }

_PIPELINE_ATTRIBUTES = _tool_attributes("exec") | {
    "flags": attr.string_list(),
    "includes": attr.label_list(allow_files = True),
    "pipeline_files": attr.label_list(allow_files = True),
    "pipeline_names": attr.string_list(doc = "In order, with an empty one for each file."),
    "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True),
}

def _source_path(file):
    path = file.short_path
    return "external/" + path.removeprefix("../") if path.startswith("../") else path

def _link(ctx, folder, file):
    link = ctx.actions.declare_file("%s.%s/%s" % (ctx.label.name, folder, _source_path(file)))
    ctx.actions.symlink(output = link, target_file = file)
    return link

def _plugin_flags(folders):
    return ["--plugin-path=" + folder for folder in depset(folders).to_list()]

# Sources and built files meet in one tree, so that a pipeline's relative paths reach both, and
# reach nothing that was not declared.
def _stage_pipelines(ctx):
    if len(ctx.files.pipeline_files) != len(ctx.attr.pipeline_files):
        fail("Each pipeline must be one file.")
    files = depset(ctx.files.pipeline_files + ctx.files.includes + ctx.files.plugins)
    links = {file: _link(ctx, "inputs", file) for file in files.to_list()}
    paths = [links[file].path for file in reversed(ctx.files.pipeline_files)]
    return struct(
        pipelines = [name or paths.pop() for name in ctx.attr.pipeline_names],
        flags = _plugin_flags([links[file].dirname for file in ctx.files.plugins]) + ctx.attr.flags,
        files = depset(links.values(), transitive = [ctx.attr._runtime.files]),
    )

def _output_name(ctx, module):
    name = _source_path(module).removeprefix(ctx.label.package + "/")
    return name.removesuffix("asm") if name.endswith(".spvasm") else name

def _optimize_impl(ctx):
    staged = _stage_pipelines(ctx)
    outputs = []
    for module in ctx.files.srcs:
        path = ctx.label.name + "/" + _output_name(ctx, module)
        output = ctx.actions.declare_file(path)
        extras = [ctx.actions.declare_file(path + "." + name) for name in ctx.attr.extra_outputs]
        ctx.actions.run(
            executable = ctx.file._program,
            arguments = ["run", "-p", staged.pipelines[0], "--no-reproducer"] + staged.flags +
                        ["--extra-outputs=" + ",".join(ctx.attr.extra_outputs)] +
                        ["-o", output.path, "--", module.path],
            inputs = depset([module], transitive = [staged.files]),
            outputs = [output] + extras,
            mnemonic = "SpvpassOptimize",
            progress_message = "Optimising %{output}",
        )
        outputs += [output] + extras
    return DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))

def _ab_impl(ctx):
    staged = _stage_pipelines(ctx)
    modules = [_link(ctx, "corpus", module) for module in ctx.files.srcs]
    corpus = modules[0].path.removesuffix(_source_path(ctx.files.srcs[0]))
    reports = ["--json", ctx.outputs.json.path, "--html", ctx.outputs.html.path]
    ctx.actions.run(
        executable = ctx.file._program,
        # Timings would make the reports differ from run to run.
        arguments = ["ab", "--repeat=0", "--corpus", corpus] + reports + staged.flags +
                    staged.pipelines,
        inputs = depset(modules, transitive = [staged.files]),
        outputs = [ctx.outputs.json, ctx.outputs.html],
        mnemonic = "SpvpassAb",
        progress_message = "Comparing the pipelines of %{label}",
    )

def _shell_word(word):
    return "'" + word.replace("'", "'\\''") + "'"

def _cases_impl(ctx):
    folders = [plugin.short_path.rpartition("/")[0] or "." for plugin in ctx.files.plugins]
    words = ["./" + ctx.file._program.short_path, "test"] + _plugin_flags(folders)
    words += ["./" + case.short_path for case in ctx.files.srcs]
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    command = " ".join([_shell_word(word) for word in words])
    ctx.actions.write(script, "#!/bin/sh\nexec %s \"$@\"\n" % command, is_executable = True)
    files = [ctx.file._program] + ctx.files._runtime + ctx.files.plugins + ctx.files.includes
    return DefaultInfo(executable = script, runfiles = ctx.runfiles(files + ctx.files.srcs))

_spvpass_optimize = rule(
    implementation = _optimize_impl,
    attrs = _PIPELINE_ATTRIBUTES | {"extra_outputs": attr.string_list()},
)

_spvpass_ab = rule(
    implementation = _ab_impl,
    attrs = _PIPELINE_ATTRIBUTES | {"html": attr.output(), "json": attr.output()},
)

spvpass_test = rule(
    doc = "Runs the case files in `srcs` with `plugins`. `includes` are the files that they name.",
    implementation = _cases_impl,
    attrs = _tool_attributes("target") | {
        "includes": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_files = [".spvasm"], allow_empty = False, mandatory = True),
    },
    test = True,
)

def _is_shipped(pipeline):
    return type(pipeline) == "string" and not any([sign in pipeline for sign in "./:@".elems()])

def _name_pipelines(pipelines):
    return {
        "pipeline_files": [each for each in pipelines if not _is_shipped(each)],
        "pipeline_names": [each if _is_shipped(each) else "" for each in pipelines],
    }

def spvpass_optimize(name, srcs, pipeline, includes = [], plugins = [], flags = [], **attributes):
    """Runs a pipeline on each module, in an action of its own.

    Args:
      name: The target's name, and the folder that mirrors `srcs`. Assembly becomes .spv there.
      srcs: The modules.
      pipeline: A shipped pipeline's name, or a file's label.
      includes: The other files that the pipeline names, at any depth.
      plugins: The plugins that it needs, besides the shipped ones.
      flags: More flags for `spvpass run`.
      **attributes: Those that every rule has, and `extra_outputs`, which lists the names of the
        extra outputs of the pipeline's passes.
    """
    _spvpass_optimize(
        name = name,
        srcs = srcs,
        includes = includes,
        plugins = plugins,
        flags = flags,
        **(_name_pipelines([pipeline]) | attributes)
    )

def spvpass_ab(name, srcs, pipelines, includes = [], plugins = [], flags = [], **attributes):
    """Compares pipelines on modules, and writes <name>.json and <name>.html.

    Args:
      name: The target's name.
      srcs: The modules.
      pipelines: Shipped pipelines' names and files' labels. The first is the baseline.
      includes: The other files that they name, at any depth.
      plugins: The plugins that they need, besides the shipped ones.
      flags: More flags for `spvpass ab`.
      **attributes: Those that every rule has.
    """
    _spvpass_ab(
        name = name,
        srcs = srcs,
        includes = includes,
        plugins = plugins,
        flags = flags,
        html = name + ".html",
        json = name + ".json",
        **(_name_pipelines(pipelines) | attributes)
    )
