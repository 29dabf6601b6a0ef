load("//tools:rules.bzl", "host_library")

host_library(
    name = "metrics",
    deps = ["//core/host"],
)
