load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "reduce",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
