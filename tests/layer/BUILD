load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

package(default_testonly = True)

spvpass_plugin(
    name = "marker",
    srcs = ["marker.c"],
)

cc_binary(
    name = "client",
    srcs = ["client.c"],
    # Vulkan's structures are written with only the members that are not zero.
    copts = ["-Wno-missing-field-initializers"],
    linkopts = ["-pthread"],
    deps = ["@oracle//:vulkan"],
)

host_test(
    name = "layer_test",
    data = [
        "store.spvasm",
        ":client",
        ":marker",
        "//:stage",
        "//tests/cli:unruly",
    ],
    deps = ["//tests/plugin:sandbox"],
)
