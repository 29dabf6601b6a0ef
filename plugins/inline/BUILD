load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "inline",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
