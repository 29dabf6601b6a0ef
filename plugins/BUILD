# The plugins that are installed.
filegroup(
    name = "all_plugins",
    srcs = [
    ],
    visibility = ["//core:host"],
)
