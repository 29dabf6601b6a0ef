load("//tools:rules.bzl", "host_library")

host_library(
    name = "fuzz",
    deps = [
        "//core/cli/batch",
        "//core/cli/files",
        "//core/cli/reduce",
        "//core/cli/system",
        "//core/cli/yaml",
        "//core/host",
    ],
)
