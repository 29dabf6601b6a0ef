load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "spec-constants",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
