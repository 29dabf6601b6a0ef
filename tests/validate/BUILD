load("//tools:rules.bzl", "host_test")

package(default_testonly = True)

cc_library(
    name = "mutator",
    srcs = [
        "edits.cc",
        "mutants.cc",
        "verdict.cc",
    ],
    hdrs = [
        "edits.h",
        "mutants.h",
        "verdict.h",
    ],
    deps = [
        "//core/host/validate",
        "//tests/corpus:harness",
        "//tests/oracle:random",
        "//tests/support:guarded_heap",
    ],
)

cc_binary(
    name = "mutate",
    srcs = ["mutate_main.cc"],
    deps = [":mutator"],
)

host_test(
    name = "validate_test",
    srcs = [
        "rule_cases.cc",
        "rule_cases.h",
        "validate_test.cc",
    ],
    data = glob(["rules/*.txt"]),
    deps = [":mutator"],
)
