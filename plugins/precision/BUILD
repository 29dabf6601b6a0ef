load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "precision",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
