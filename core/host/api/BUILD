load("//tools:archive.bzl", "sealed_archive")
load("//tools:rules.bzl", "host_library")

package(default_visibility = ["//core:host"])

host_library(
    name = "functions",
    srcs = glob(
        ["*.c"],
        exclude = ["installation_*.c"],
    ),
    linkopts = ["-lm"],
    deps = [
        "//core/host/codec",
        "//core/host/grammar",
        "//core/host/link",
        "//core/host/pipeline",
        "//core/host/support",
        "//core/host/validate",
        "//sdk",
    ],
    alwayslink = True,
)

# For programs that also use the host's layers.
host_library(
    name = "api",
    srcs = ["installation_static.c"],
    hdrs = [],
    deps = [":functions"],
    alwayslink = True,
)

cc_binary(
    name = "libspvpass.so.1",
    srcs = ["installation_shared.c"],
    linkopts = [
        "-Wl,-soname,libspvpass.so.1",
        "-Wl,--version-script,$(location exports.lds)",
        "-Wl,-z,defs",
        "-static-libgcc",
    ],
    linkshared = True,
    deps = [
        "exports.lds",
        ":functions",
        "//tools/glibc",
    ],
)

alias(
    name = "shared",
    actual = ":libspvpass.so.1",
    visibility = [
        "//core:host",
        "//sdk/integrations:__subpackages__",
    ],
)

sealed_archive(
    name = "static",
    out = "libspvpass.a",
    library = ":api",
    visibility = [
        "//core:host",
        "//sdk/examples:__pkg__",
    ],
)
