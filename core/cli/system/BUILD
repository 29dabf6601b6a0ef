load("//tools:rules.bzl", "host_library")

host_library(
    name = "system",
    srcs = glob(
        ["*.c"],
        exclude = ["*_windows.c"],
    ),
    data = glob(["*_windows.c"]),
    deps = [
        "//core/host/platform",
        "//core/host/platform:process",
        "//core/host/support",
    ],
)
