load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "checks",
    srcs = glob(["*.c"]),
)
