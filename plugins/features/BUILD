load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "features",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
