load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "wrap-opkill",
    srcs = glob(["*.c"]),
)
