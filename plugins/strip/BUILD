load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "strip",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
