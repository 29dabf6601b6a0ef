# The interface that the stand-in for SPIRV-Tools implements.
package(default_visibility = ["//visibility:public"])

filegroup(
    name = "headers",
    srcs = glob(["include/spirv-tools/*"]),
)

cc_library(
    name = "spirv_tools_headers",
    hdrs = [":headers"],
    includes = ["include"],
)
