load("//tools:rules.bzl", "host_library")

host_library(
    name = "cases",
    deps = [
        "//core/host/codec",
        "//core/host/grammar",
        "//core/host/pipeline",
        "//core/host/support",
        "//core/host/validate",
    ],
)
