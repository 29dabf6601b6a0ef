load("//tools:rules.bzl", "host_test")

# It links the staged libraries, which find the plugins from their own place.
host_test(
    name = "stand_in_test",
    additional_linker_inputs = ["//:stage"],
    data = [
        "//:stage",
    ],
    linkopts = [
        "-L$(BINDIR)/stage/lib/spvpass-spirv-tools",
        "-lSPIRV-Tools-opt",
        "-lSPIRV-Tools",
        "-Wl,-rpath,$$ORIGIN/../../stage/lib/spvpass-spirv-tools",
    ],
    deps = ["@spirv_tools_headers"],
)
