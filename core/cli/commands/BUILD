load("//tools:rules.bzl", "host_library")

host_library(
    name = "commands",
    deps = [
        "//core/cli/ab",
        "//core/cli/batch",
        "//core/cli/cases",
        "//core/cli/debug",
        "//core/cli/describe",
        "//core/cli/files",
        "//core/cli/fuzz",
        "//core/cli/json",
        "//core/cli/metrics",
        "//core/cli/observe",
        "//core/cli/reduce",
        "//core/cli/rules",
        "//core/cli/system",
        "//core/cli/tune",
        "//core/cli/variants",
        "//core/cli/yaml",
        "//core/host",
    ],
    alwayslink = True,
)
