load("//tools:rules.bzl", "host_library")

host_library(
    name = "support",
    deps = ["//core/host/platform"],
)
