load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

spvpass_plugin(
    name = "importer",
    testonly = True,
    srcs = ["importer.c"],
)

host_test(
    name = "link_test",
    data = [
        ":importer",
        "//:stage",
        "//sdk/examples:emulation",
        "//sdk/examples:narrowing",
        "//sdk/examples:non-uniform",
        "//sdk/examples:sources",
        "//sdk/examples:uniform-atomic",
        "@oracle//:bin/glslang",
        "@oracle//:bin/spirv-link",
        "@oracle//:bin/spirv-val",
    ],
    local_defines = ["PEER_PROGRAM='\"$(rootpath @oracle//:bin/spirv-link)\"'"],
    deps = ["//tests/plugin:sandbox"],
)
