load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "ssa-rewrite",
    srcs = glob(["*.c"]),
)
