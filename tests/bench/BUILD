cc_binary(
    name = "bench",
    testonly = True,
    srcs = ["bench.cc"],
    deps = ["//tests/corpus:product"],
)
