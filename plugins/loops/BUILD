load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "loops",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
