cc_binary(
    name = "spvpass",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//core:host"],
    deps = [
        "//core/codec",
        "//core/grammar",
        "//core/support",
        "//core/validate",
    ],
)
