cc_binary(
    name = "spvpass",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//core:host"],
    deps = [
        "//core/codec",
        "//core/fuzz",
        "//core/grammar",
        "//core/interpret",
        "//core/lab",
        "//core/pipeline",
        "//core/plugin",
        "//core/support",
        "//core/validate",
    ],
)
