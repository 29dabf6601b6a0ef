load("//tools:rules.bzl", "host_library")

host_library(
    name = "json",
    linkopts = ["-lm"],
    deps = [
        "//core/host/support",
    ],
)
