load("//tools:rules.bzl", "host_library")

# The build compiles the shipped rules with this layer, so it uses as little of the host as it can.
host_library(
    name = "rules",
    deps = [
        "//core/host/platform",
        "//core/host/support",
        "//sdk",
    ],
)
