cc_binary(
    name = "bench",
    testonly = True,
    srcs = ["bench.cc"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/corpus:product"],
)
