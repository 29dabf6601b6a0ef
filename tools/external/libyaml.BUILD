# Static, so that an installation needs nothing from the environment.
cc_library(
    name = "libyaml",
    srcs = ["lib/libyaml.a"],
    hdrs = ["include/yaml.h"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)
