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
        "//tests:__subpackages__",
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

spvpass_plugin(
    name = "uniform-atomic",
    srcs = ["uniform-atomic/uniform_atomic.c"],
)

spvpass_plugin(
    name = "non-uniform",
    srcs = ["non-uniform/non_uniform.c"],
)

spvpass_plugin(
    name = "narrowing",
    srcs = ["narrowing/narrowing.c"],
)

spvpass_plugin(
    name = "emulation",
    srcs = ["emulation/emulation.c"],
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
