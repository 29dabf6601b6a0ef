load("//sdk:plugin.bzl", "spvpass_plugin")

# What an installation holds of this folder.
filegroup(
    name = "sources",
    srcs = glob(
        ["**"],
        exclude = ["BUILD"],
    ),
    visibility = [
        "//:__pkg__",
        "//tests/abi:__pkg__",
    ],
)

spvpass_plugin(
    name = "lowering",
    srcs = ["lowering/lowering.c"],
)

spvpass_plugin(
    name = "block-counter",
    srcs = ["block-counter/block_counter.cc"],
)

spvpass_plugin(
    name = "private-opcode",
    srcs = ["private-opcode/private_opcode.c"],
)

cc_binary(
    name = "engine",
    srcs = [
        "embedding/engine.c",
        "//core/host/api:static",
        "//plugins:static",
    ],
    linkopts = ["-lm"],
    local_defines = ["ENGINE_STATIC"],
    deps = ["//sdk"],
)
