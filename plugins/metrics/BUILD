load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "metrics",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
