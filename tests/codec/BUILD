load("//tools:rules.bzl", "host_test")

cc_library(
    name = "fixture",
    testonly = True,
    hdrs = ["fixture.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//core/host/codec",
        "//tests/support:guarded_heap",
    ],
)

host_test(
    name = "text_test",
    srcs = ["text_test.cc"],
    deps = [":fixture"],
)

host_test(
    name = "peer_test",
    srcs = ["peer_test.cc"],
    deps = [
        ":fixture",
        "@oracle//:spirv_tools",
    ],
)
