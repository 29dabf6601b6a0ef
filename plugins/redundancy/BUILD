load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "redundancy",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
