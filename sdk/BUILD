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
