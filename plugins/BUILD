load("//tools:archive.bzl", "plugin_archive")
load("//tools:rules.bzl", "python_generate")

# The plugins that are installed.
filegroup(
    name = "all_plugins",
    srcs = [
        ":pipeline_plugins",
        "//plugins/driver",
        "//plugins/metrics",
        "//plugins/reduce",
    ],
    visibility = ["//core:host"],
)

# Those that a pipeline can use, which an engine may also link into itself.
filegroup(
    name = "pipeline_plugins",
    srcs = [
        "//plugins/buffers",
        "//plugins/ccp",
        "//plugins/checks",
        "//plugins/control-flow",
        "//plugins/dead-code",
        "//plugins/descriptors",
        "//plugins/features",
        "//plugins/fuzz-data",
        "//plugins/fuzz-flow",
        "//plugins/inline",
        "//plugins/interface",
        "//plugins/legalize",
        "//plugins/loops",
        "//plugins/precision",
        "//plugins/reassociate",
        "//plugins/redundancy",
        "//plugins/simplify",
        "//plugins/spec-constants",
        "//plugins/ssa-rewrite",
        "//plugins/strip",
        "//plugins/tweaks",
        "//plugins/uniforms",
        "//plugins/variables",
        "//plugins/wrap-opkill",
    ],
    visibility = ["//:__pkg__"],
)

python_generate(
    name = "table_source",
    srcs = [
        ":pipeline_plugins",
        "//pipelines",
    ],
    outs = ["shipped.c"],
    args = [
        "$(OUTS)",
        "$(locations :pipeline_plugins)",
        "$(locations //pipelines)",
    ],
    script = "//tools:generate_bundle.py",
)

cc_library(
    name = "table",
    srcs = ["shipped.c"],
    visibility = ["//:__pkg__"],
    deps = ["//sdk"],
)

plugin_archive(
    name = "static",
    out = "libspvpass-plugins.a",
    plugins = ":pipeline_plugins",
    table = ":table",
    visibility = [
        "//core:host",
        "//sdk/examples:__pkg__",
    ],
)

# The plugins of the pipelines that build rules run. core/host/plugin/prelinked.h explains the cache.
filegroup(
    name = "prelinked_plugins",
    srcs = [
        "//plugins/ccp",
        "//plugins/control-flow",
        "//plugins/dead-code",
        "//plugins/inline",
        "//plugins/legalize",
        "//plugins/loops",
        "//plugins/reassociate",
        "//plugins/redundancy",
        "//plugins/simplify",
        "//plugins/spec-constants",
        "//plugins/ssa-rewrite",
        "//plugins/strip",
        "//plugins/variables",
        "//plugins/wrap-opkill",
    ],
)

python_generate(
    name = "prelinked_source",
    srcs = [
        ":prelinked_plugins",
        "//tools:generate_bundle.py",
    ],
    outs = ["prelinked.c"],
    args = [
        "$(OUTS)",
        "$(locations :prelinked_plugins)",
    ],
    script = "//tools:generate_prelinked.py",
)

cc_binary(
    name = "libprelinked.so",
    srcs = [
        "libspvpass-plugins.a",
        "prelinked.c",
    ],
    linkopts = [
        "-Wl,-z,defs,--as-needed,--no-rosegment,--exclude-libs=ALL",
        "-lm",
        "-nostartfiles",
    ],
    linkshared = True,
    deps = ["//tools/glibc"],
)

# With the suffix .so it would be taken for a plugin.
genrule(
    name = "prelinked",
    srcs = [":libprelinked.so"],
    outs = ["prelinked.cache"],
    cmd = "cp $< $@",
    visibility = ["//:__pkg__"],
)
