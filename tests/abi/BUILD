load("//tools:rules.bzl", "host_test")

host_test(
    name = "abi_test",
    srcs = [
        "abi_test.cc",
        "pins.c",
    ],
    data = [
        "//:stage",
        "//core/host/api:shared",
        "//core/host/api:static",
        "//plugins:static",
        "//sdk/examples:sources",
    ] + glob([
        "v1/**",
        "v1_examples/**",
    ]),
    deps = [
        "//sdk",
        "//tests/plugin:sandbox",
    ],
)

# The examples of release 1.0.0 must also compile against today's headers.
cc_library(
    name = "v1_examples",
    testonly = True,
    srcs = glob([
        "v1_examples/**/*.c",
        "v1_examples/**/*.cc",
    ]),
    # Each exports the same descriptor, so they cannot share one shared object.
    linkstatic = True,
    deps = ["//sdk"],
)
