load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "fuzz-flow",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
