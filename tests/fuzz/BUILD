load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "toys",
    testonly = True,
    srcs = ["toys.c"],
)
