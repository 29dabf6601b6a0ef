# The plugins that are installed.
filegroup(
    name = "all_plugins",
    srcs = [
        "//plugins/ccp",
        "//plugins/checks",
        "//plugins/dead-code",
        "//plugins/simplify",
        "//plugins/spec-constants",
        "//plugins/ssa-rewrite",
        "//plugins/wrap-opkill",
    ],
    visibility = ["//core:host"],
)
