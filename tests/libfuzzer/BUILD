load(":fuzz_target.bzl", "fuzz_target")

package(default_testonly = True)

cc_library(
    name = "target",
    srcs = ["target.c"],
    hdrs = ["target.h"],
    deps = [
        "//core/cli/describe",
        "//core/cli/variants",
        "//core/host/pipeline",
        "//core/host/rules",
    ],
    alwayslink = True,
)

[
    cc_library(
        name = name,
        srcs = [name + ".c"],
        deps = [":target"],
        alwayslink = True,
    )
    for name in [
        "mutator",
        "replay",
    ]
]

fuzz_target(
    name = "reader",
    mutates_words = True,
    seeds = "modules",
)

fuzz_target(
    name = "assembler",
    seeds = "modules",
)

fuzz_target(
    name = "validator",
    mutates_words = True,
    seeds = "modules",
)

fuzz_target(
    name = "optimiser",
    mutates_words = True,
    seeds = "modules",
)

fuzz_target(
    name = "linker",
    seeds = "links",
)

fuzz_target(
    name = "pipelines",
    linkopts = ["-Wl,--wrap=file_read,--wrap=file_read_text,--wrap=file_walk,--wrap=plugin_set_add_file"],
    seeds = "pipelines",
)

fuzz_target(
    name = "records",
    seeds = "records",
)

fuzz_target(
    name = "rules",
    seeds = "rules",
)

fuzz_target(
    name = "variants",
    linkopts = ["-Wl,--wrap=file_read_text"],
    seeds = "variants",
)

filegroup(
    name = "seeds",
    srcs = glob(["seeds/**"]),
    visibility = ["//tests/hardening:__pkg__"],
)
