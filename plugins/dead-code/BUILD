load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "dead-code",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
