# The stand-in for SPIRV-Tools' libraries. It uses only the public headers of libspvpass.
load(":library.bzl", "stand_in_library")

package(default_visibility = ["//core:host"])

cc_library(
    name = "headers",
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:private"],
    deps = [
        "//sdk:embedding",
        "@spirv_headers",
        "@spirv_tools_headers",
    ],
)

stand_in_library(
    name = "libSPIRV-Tools.so",
    srcs = [
        "classes.cc",
        "environments.cc",
        "messages.cc",
        "operand_types.cc",
        "options.cc",
        "parse.cc",
        "pipelines.cc",
        "programs.cc",
        "tools.cc",
    ],
    needs = ["//core/host/api:shared"],
)

stand_in_library(
    name = "libSPIRV-Tools-opt.so",
    srcs = [
        "c_optimizer.cc",
        "factories.cc",
        "link.cc",
        "live_inputs.cc",
        "optimizer.cc",
        "plan.cc",
        "run.cc",
    ],
    needs = [
        ":libSPIRV-Tools.so",
        "//core/host/api:shared",
    ],
)

# The two libraries above are the whole stand-in. This repeats a part for programs that name it.
stand_in_library(
    name = "libSPIRV-Tools-link.so",
    srcs = ["link.cc"],
    needs = [
        ":libSPIRV-Tools.so",
        "//core/host/api:shared",
    ],
)

filegroup(
    name = "files",
    srcs = [
        "CHANGES",
        ":libSPIRV-Tools.so",
        ":libSPIRV-Tools-link.so",
        ":libSPIRV-Tools-opt.so",
    ],
)

filegroup(
    name = "cmake",
    srcs = glob(["cmake/*"]),
)
