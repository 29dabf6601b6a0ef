load("//tools:rules.bzl", "python_generate")

package(default_visibility = ["//visibility:public"])

python_generate(
    name = "operands",
    srcs = [
        "operands.txt",
        "@spirv_headers//:core_grammar",
    ],
    outs = ["include/spvpass/operands.h"],
    args = [
        "$@",
        "$(location operands.txt)",
        "$(location @spirv_headers//:core_grammar)",
    ],
    script = "//tools:generate_operands.py",
)

# The headers that declare the SDK's calls.
filegroup(
    name = "declarations",
    srcs = glob(["include/spvpass/*.h"]) + [":operands"],
)

python_generate(
    name = "debug_calls",
    srcs = [":declarations"],
    outs = ["include/spvpass/debug_calls.h"],
    args = [
        "$@",
        "$(locations :declarations)",
    ],
    script = "//tools:generate_debug_calls.py",
)

filegroup(
    name = "headers",
    srcs = [
        ":debug_calls",
        ":declarations",
    ],
)

cc_library(
    name = "sdk",
    hdrs = [":headers"],
    strip_include_prefix = "include",
    deps = ["@spirv_headers"],
)

# For programs that only call libspvpass, so that a change to the plugins' headers rebuilds none.
cc_library(
    name = "embedding",
    hdrs = [
        "include/spvpass/embed.h",
        "include/spvpass/severity.h",
        "include/spvpass/tools.h",
    ],
    strip_include_prefix = "include",
)

# What `spvpass new-plugin` copies.
filegroup(
    name = "template",
    srcs = glob(["template/*"]),
)

filegroup(
    name = "template_tests",
    srcs = glob(["template/tests/*"]),
)

# For other projects' build systems.
filegroup(
    name = "build_files",
    srcs = glob([
        "bazel/*",
        "cmake/*",
        "pkgconfig/*",
    ]),
)
