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
