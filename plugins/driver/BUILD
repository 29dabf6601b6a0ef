load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "driver",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    linkopts = ["-ldl"],
    deps = ["@vulkan_headers"],
)
