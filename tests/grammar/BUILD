load("//tools:rules.bzl", "host_test")

host_test(
    name = "grammar_test",
    srcs = ["grammar_test.cc"],
    deps = ["//core/host/grammar"],
)
