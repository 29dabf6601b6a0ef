load("//tools:rules.bzl", "host_test")

host_test(
    name = "support_test",
    srcs = [
        "elementary_test.cc",
        "file_test.cc",
        "half_test.cc",
        "support_test.cc",
    ],
    deps = [
        ":guarded_heap",
        "//core/host/math",
        "//core/host/support",
    ],
)

cc_library(
    name = "guarded_heap",
    testonly = True,
    hdrs = ["guarded_heap.h"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//core/host/support"],
)
