load("//tools:rules.bzl", "host_test")

host_test(
    name = "interpret_test",
    deps = [
        "//core/codec",
        "//core/interpret",
        "//core/validate",
        "//tests/oracle",
        "//tests/support:guarded_heap",
    ],
)
