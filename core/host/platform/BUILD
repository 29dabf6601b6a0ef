load("//tools:rules.bzl", "host_library")

# What libspvpass needs from the operating system. Nothing here prints, exits or starts a process.
host_library(
    name = "platform",
    srcs = glob(
        ["*.c"],
        exclude = ["*_windows.c"],
    ),
    hdrs = glob(["*.h"]),
    data = glob(["*_windows.c"]),
    visibility = ["//core:host"],
)

# What only a program may do: start processes, handle signals and exit.
host_library(
    name = "process",
    srcs = glob(
        ["process/*.c"],
        exclude = ["process/*_windows.c"],
    ),
    hdrs = glob(["process/*.h"]),
    data = glob(["process/*_windows.c"]),
    visibility = ["//core:host"],
    deps = [":platform"],
)
