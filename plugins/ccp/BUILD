load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "ccp",
    srcs = ["ccp.c"],
)
