load("//tools:rules.bzl", "host_test")

host_test(
    name = "case_file_test",
    srcs = ["case_file_test.cc"],
    deps = [
        "//core/lab",
        "//tests/support:guarded_heap",
    ],
)
