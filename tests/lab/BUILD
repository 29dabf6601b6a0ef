load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

host_test(
    name = "case_file_test",
    srcs = ["case_file_test.cc"],
    deps = [
        "//core/lab",
        "//tests/support:guarded_heap",
    ],
)

[
    spvpass_plugin(
        name = name,
        testonly = True,
        srcs = ["tune_toys.c"],
        local_defines = [name.upper()],
    )
    for name in [
        "hazards",
        "toys",
    ]
]

host_test(
    name = "tune_test",
    srcs = ["tune_test.cc"],
    data = [
        ":hazards",
        ":toys",
        "//core/cli:spvpass",
    ],
    deps = ["//tests/plugin:sandbox"],
)
