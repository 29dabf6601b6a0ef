load("//tools:rules.bzl", "host_library")

host_library(
    name = "lab",
    deps = [
        "//core/codec",
        "//core/fuzz",
        "//core/grammar",
        "//core/pipeline",
        "//core/support",
    ],
)
