load("//tools:rules.bzl", "host_library")

host_library(
    name = "plugin",
    linkopts = ["-ldl"],
    deps = [
        "//core/host/analysis",
        "//core/host/codec",
        "//core/host/edit",
        "//core/host/grammar",
        "//core/host/ir",
        "//core/host/link",
        "//core/host/rule_check",
        "//core/host/rules",
        "//core/host/support",
        "//sdk",
    ],
)
