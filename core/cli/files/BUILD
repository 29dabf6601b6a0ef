load("//tools:rules.bzl", "host_library")

host_library(
    name = "files",
    deps = [
        "//core/cli/batch",
        "//core/cli/debug",
        "//core/cli/observe",
        "//core/cli/system",
        "//core/host",
        "//core/host/platform:process",
    ],
)
