load("//tools:rules.bzl", "host_library")

host_library(
    name = "math",
    linkopts = ["-lm"],
    visibility = ["//core:host"],
)
