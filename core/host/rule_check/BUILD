load("//tools:rules.bzl", "host_library")

host_library(
    name = "rule_check",
    deps = [
        "//core/host/analysis",
        "//core/host/rules",
        "//core/host/support",
        "//sdk",
    ],
)
