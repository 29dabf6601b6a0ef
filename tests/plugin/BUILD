load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "host_test")

SMALL_PLUGINS = {
    "future": ["FUTURE"],
    "no-plugin": ["SPVP_PLUGIN_SYMBOL=something_else"],
    "solo": [],
    "twin": ["PASS=echo"],
}

[
    spvpass_plugin(
        name = name,
        testonly = True,
        srcs = ["small.c"],
        local_defines = defines,
    )
    for name, defines in SMALL_PLUGINS.items()
]

spvpass_plugin(
    name = "probes",
    testonly = True,
    srcs = ["probes.c"],
)

spvpass_plugin(
    name = "mistakes",
    testonly = True,
    srcs = ["mistakes.c"],
    local_defines = ["SPVP_DEBUG"],
)

spvpass_plugin(
    name = "driver",
    testonly = True,
    srcs = ["driver.c"],
)

spvpass_plugin(
    name = "vendor",
    testonly = True,
    srcs = ["vendor.c"],
)

[
    spvpass_plugin(
        name = name,
        testonly = True,
        srcs = ["sharing.c"],
        local_defines = [name.upper()],
    )
    for name in [
        "asks",
        "offers",
    ]
]

cc_library(
    name = "sandbox",
    testonly = True,
    hdrs = ["sandbox.h"],
    data = SMALL_PLUGINS.keys() + [
        "mistakes.spvasm",
        "probe.spvasm",
        ":asks",
        ":driver",
        ":mistakes",
        ":offers",
        ":probes",
        ":vendor",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["@gtest"],
)

host_test(
    name = "loader_test",
    srcs = ["loader_test.cc"],
    deps = [
        ":sandbox",
        "//core/host/plugin",
        "//tests/support:guarded_heap",
    ],
)

host_test(
    name = "reload_test",
    srcs = ["reload_test.cc"],
    deps = [
        ":sandbox",
        "//core/host/pipeline",
    ],
)
