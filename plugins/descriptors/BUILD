load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "descriptors",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
