load("//tools:rules.bzl", "host_test")

host_test(
    name = "interpret_test",
    deps = [
        "//core/host/codec",
        "//core/host/interpret",
        "//core/host/validate",
        "//tests/oracle",
        "//tests/support:guarded_heap",
    ],
)
