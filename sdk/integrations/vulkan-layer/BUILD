package(default_visibility = ["//:__pkg__"])

exports_files(["VkLayer_spvpass.json"])

cc_library(
    name = "channel",
    srcs = [
        "message.c",
        "system_posix.c",
    ],
    hdrs = [
        "message.h",
        "system.h",
    ],
    linkopts = [
        "-ldl",
        "-pthread",
    ],
)

cc_binary(
    name = "libVkLayer_spvpass.so",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = [
            "message.*",
            "system*",
            "worker_main.c",
        ],
    ),
    # Vulkan's structures are read through the members that all of them begin with.
    copts = ["-fno-strict-aliasing"],
    linkopts = ["-Wl,-z,defs"],
    linkshared = True,
    deps = [
        ":channel",
        "//tools/glibc",
        "@vulkan_headers",
    ],
)

cc_binary(
    name = "spvpass-layer-worker",
    srcs = ["worker_main.c"],
    # As a source, the library would also be searched for among Bazel's folders.
    additional_linker_inputs = ["//core/host/api:shared"],
    linkopts = [
        "$(location //core/host/api:shared)",
        "-Wl,-rpath,$$ORIGIN/../lib",
    ],
    deps = [
        ":channel",
        "//sdk",
        "//tools/glibc",
    ],
)
