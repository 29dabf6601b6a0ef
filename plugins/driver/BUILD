load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "driver",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["*_windows.c"],
    ),
    data = glob(["*_windows.c"]),
    linkopts = ["-ldl"],
    deps = ["@vulkan_headers"],
)
