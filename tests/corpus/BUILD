load("//tools:rules.bzl", "host_test")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "peer",
    srcs = ["peer.cc"],
    hdrs = [
        "peer.h",
        "words.h",
    ],
    deps = ["@oracle//:spirv_tools"],
)

# Listing, loading and measuring modules, and running jobs over them.
cc_library(
    name = "harness",
    srcs = [
        "flags.cc",
        "isolate.cc",
        "measure.cc",
        "modules.cc",
    ],
    hdrs = [
        "flags.h",
        "isolate.h",
        "measure.h",
        "modules.h",
    ],
    # Measuring walks every instruction of a corpus.
    copts = ["-O1"],
    deps = [
        ":peer",
        "@spirv_headers",
    ],
)

cc_library(
    name = "product",
    srcs = ["product.cc"],
    hdrs = ["product.h"],
    data = ["//:stage"],
    deps = [
        ":harness",
        "//core/cli/yaml",
        "//core/host/codec",
        "//core/host/interpret",
        "//core/host/pipeline",
        "//core/host/validate",
        "//tests/support:guarded_heap",
    ],
)

# What other programs make of an output.
cc_library(
    name = "consumers",
    srcs = [
        "consumers.cc",
        "layouts.cc",
    ],
    hdrs = [
        "consumers.h",
        "layouts.h",
    ],
    deps = [
        ":product",
        "//tests/oracle",
    ],
)

cc_binary(
    name = "corpus",
    srcs = [
        "checks.cc",
        "checks.h",
        "fuzz.cc",
        "fuzz.h",
        "lacks.cc",
        "lacks.h",
        "main.cc",
        "report.cc",
        "report.h",
    ],
    deps = [
        ":consumers",
        ":product",
    ],
)

host_test(
    name = "harness_test",
    srcs = ["harness_test.cc"],
    deps = [":harness"],
)

host_test(
    name = "consumers_test",
    srcs = ["consumers_test.cc"],
    data = ["//tests/oracle:shapes"],
    deps = [
        ":consumers",
        ":product",
        "//tests/oracle",
    ],
)
