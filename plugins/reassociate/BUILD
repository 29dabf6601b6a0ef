load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "reassociate",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
