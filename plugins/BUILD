# The plugins that are installed.
filegroup(
    name = "all_plugins",
    srcs = [
        "//plugins/ccp",
        "//plugins/checks",
        "//plugins/control-flow",
        "//plugins/dead-code",
        "//plugins/fuzz-data",
        "//plugins/fuzz-flow",
        "//plugins/inline",
        "//plugins/legalize",
        "//plugins/loops",
        "//plugins/redundancy",
        "//plugins/simplify",
        "//plugins/spec-constants",
        "//plugins/ssa-rewrite",
        "//plugins/strip",
        "//plugins/variables",
        "//plugins/wrap-opkill",
    ],
    visibility = ["//core:host"],
)
