cc_binary(
    name = "spvpass",
    srcs = ["main.c"],
    visibility = ["//core:host"],
    deps = [
        "//core/cli/batch",
        "//core/cli/commands",
        "//core/cli/system",
        "//core/host/platform",
        "//core/host/platform:process",
        "//core/host/support",
        "//tools/glibc",
    ],
)
