load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "variables",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
