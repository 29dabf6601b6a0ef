load("//tools:stage.bzl", "stage")

# The installed layout, in bazel-bin/stage.
stage(
    name = "stage",
    folders = {
        "LICENSE": "share/spvpass",
        "//pipelines": "share/spvpass/pipelines",
        "//sdk:headers": "include/spvpass",
        "@spirv_headers//:headers": "include/spirv/unified1",
    },
    plugins = ["//plugins:all_plugins"],
    program = "//core/cli:spvpass",
    visibility = ["//core:host"],
)

sh_binary(
    name = "spvpass",
    srcs = ["//tools:launch.sh"],
    data = [":stage"],
)

sh_binary(
    name = "install",
    srcs = ["//tools:install.sh"],
    data = [":stage"],
)
