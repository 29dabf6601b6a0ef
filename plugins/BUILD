# The plugins that are installed.
filegroup(
    name = "all_plugins",
    srcs = [
        "//plugins/dead-code",
        "//plugins/ssa-rewrite",
        "//plugins/wrap-opkill",
    ],
    visibility = ["//core:host"],
)
