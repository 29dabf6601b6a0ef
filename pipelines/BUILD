filegroup(
    name = "pipelines",
    srcs = glob(["*.yaml"]) + ["spirv-opt.flags"],
    visibility = [
        "//core:host",
        "//plugins:__pkg__",
    ],
)
