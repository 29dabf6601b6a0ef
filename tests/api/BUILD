load("//tools:rules.bzl", "host_test")

# It needs no program, so that --config=thread builds little.
host_test(
    name = "api_test",
    srcs = [
        "api_test.cc",
        "calls.h",
        "driver_test.cc",
        "stages_test.cc",
        "tools_test.cc",
        "variant_test.cc",
        "//core/host/api:static",
        "//plugins:static",
    ],
    data = ["//tests/plugin:solo"],
    linkopts = ["-lm"],
    deps = [
        "//sdk",
        "//tests/plugin:sandbox",
    ],
)
