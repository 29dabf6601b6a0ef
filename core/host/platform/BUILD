load("//tools:rules.bzl", "host_library")

# What libspvpass needs from the operating system. Nothing here prints, exits or starts a process.
host_library(
    name = "platform",
    srcs = glob(["*_posix.c"]),
    hdrs = glob(["*.h"]),
    visibility = ["//core:host"],
)

# What only a program may do: start processes, handle signals and exit.
host_library(
    name = "process",
    srcs = glob(["process/*_posix.c"]),
    hdrs = glob(["process/*.h"]),
    visibility = ["//core:host"],
    deps = [":platform"],
)
