load("//tools:rules.bzl", "host_library")

host_library(
    name = "reduce",
    deps = ["//core/host"],
)
