load("//tools:rules.bzl", "host_test")

host_test(
    name = "rules_test",
    srcs = [
        "expressions.cc",
        "expressions.h",
        "rules_test.cc",
    ],
    deps = [
        "//tests/corpus:product",
        "@spirv_headers",
    ],
)

host_test(
    name = "floats_test",
    srcs = [
        "device.cc",
        "device.h",
        "floats_test.cc",
        "formulas.cc",
        "formulas.h",
    ],
    deps = [
        "//tests/corpus:product",
        "@spirv_headers",
    ],
)

host_test(
    name = "rule_files_test",
    srcs = ["rule_files_test.cc"],
    deps = [
        "//core/host/rules",
        "//tests/support:guarded_heap",
    ],
)
