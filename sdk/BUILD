package(default_visibility = ["//visibility:public"])

filegroup(
    name = "headers",
    srcs = glob(["include/spvpass/*.h"]),
)

cc_library(
    name = "sdk",
    hdrs = [":headers"],
    strip_include_prefix = "include",
    deps = ["@spirv_headers"],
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
