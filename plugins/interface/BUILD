load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "interface",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
