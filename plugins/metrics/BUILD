load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "metrics",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
)

filegroup(
    name = "estimates",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["plugin.c"],
    ),
    visibility = ["//tests/bench:__pkg__"],
)
