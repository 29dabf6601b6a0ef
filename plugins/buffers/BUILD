load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "buffers",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
