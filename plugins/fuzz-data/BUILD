load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "fuzz-data",
    srcs = glob([
        "*.c",
        "*.h",
        "*.inc",
    ]),
)
