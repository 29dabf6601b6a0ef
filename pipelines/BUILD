filegroup(
    name = "pipelines",
    srcs = glob(["*.yaml"]),
    visibility = ["//core:host"],
)
