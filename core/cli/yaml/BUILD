load("//tools:rules.bzl", "host_library")

host_library(
    name = "yaml",
    deps = [
        "//core/host",
        "@libyaml",
    ],
)
