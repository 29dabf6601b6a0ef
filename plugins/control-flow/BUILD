load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "control-flow",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
