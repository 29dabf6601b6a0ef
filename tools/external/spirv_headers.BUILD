package(default_visibility = ["//visibility:public"])

exports_files(glob(["include/spirv/unified1/*.json"]) + ["include/spirv/spir-v.xml"])

filegroup(
    name = "headers",
    srcs = glob(["include/spirv/unified1/*.h"]),
)

cc_library(
    name = "spirv_headers",
    hdrs = [":headers"],
    includes = ["include"],
)

filegroup(
    name = "core_grammar",
    srcs = ["include/spirv/unified1/spirv.core.grammar.json"],
)

filegroup(
    name = "extinst_grammars",
    srcs = glob(["include/spirv/unified1/extinst.*.grammar.json"]),
)

# The registry of generator ids.
filegroup(
    name = "registry",
    srcs = ["include/spirv/spir-v.xml"],
)
