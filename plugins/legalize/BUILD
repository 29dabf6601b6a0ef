load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "legalize",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
