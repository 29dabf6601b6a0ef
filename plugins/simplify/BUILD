load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "simplify",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
