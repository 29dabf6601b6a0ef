load("//sdk:plugin.bzl", "spvpass_plugin")

cc_binary(
    name = "bench",
    testonly = True,
    srcs = ["bench.cc"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/corpus:product"],
)

cc_binary(
    name = "commands",
    testonly = True,
    srcs = [
        "chart.h",
        "commands.cc",
        "measure.h",
    ],
    data = ["@oracle//:bin/spirv-opt"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/corpus:product"],
)

cc_binary(
    name = "embedding",
    testonly = True,
    srcs = [
        "embedding.cc",
        "//core/host/api:static",
        "//plugins:static",
    ],
    data = ["//:stage"],
    deps = [
        "//sdk",
        "//tests/corpus:harness",
    ],
)

cc_binary(
    name = "analyses",
    testonly = True,
    srcs = ["analyses.cc"],
    deps = ["//tests/analysis:shaders"],
)

cc_binary(
    name = "verifier",
    testonly = True,
    srcs = ["verifier.cc"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/corpus:product",
        "//tests/oracle",
    ],
)

spvpass_plugin(
    name = "metric_terms",
    testonly = True,
    srcs = [
        "metric_terms.c",
        "//plugins/metrics:estimates",
    ],
)

sh_binary(
    name = "inside_glslang",
    testonly = True,
    srcs = ["inside_glslang.sh"],
    data = [
        "inside_glslang.py",
        "//:stage",
        "@oracle//:bin/glslang",
        "@python",
    ],
)
