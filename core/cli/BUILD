cc_binary(
    name = "spvpass",
    srcs = ["main.c"],
    # Each shared library costs time whenever the program starts.
    linkopts = ["-static-libgcc"],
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
