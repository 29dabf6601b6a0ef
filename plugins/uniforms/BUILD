load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "uniforms",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)
