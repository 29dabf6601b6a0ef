load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "tweaks",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
