exports_files(glob([
    "*.json",
    "*.py",
    "*.sh",
]))

# The licences of what an installation bundles.
filegroup(
    name = "licenses",
    srcs = glob(["licenses/*"]),
    visibility = ["//:__pkg__"],
)

# The part of the source archive's CMake build that is not generated.
filegroup(
    name = "cmake",
    srcs = glob(["cmake/*"]),
    visibility = ["//:__pkg__"],
)

# What package_source.py imports.
filegroup(
    name = "source_modules",
    srcs = [
        "generate_cmake.py",
        "manual.py",
        "package.py",
    ],
    visibility = ["//:__pkg__"],
)

# An installation offers these to workspaces that cannot download. A glob does not see them.
filegroup(
    name = "offline_files",
    srcs = [
        "offline/bazel_skylib/BUILD",
        "offline/bazel_skylib/WORKSPACE",
        "offline/bazel_skylib/bzl_library.bzl",
        "offline/rules_cc/WORKSPACE",
        "offline/rules_cc/cc/BUILD",
        "offline/rules_cc/cc/defs.bzl",
        "offline/rules_python/WORKSPACE",
        "offline/rules_python/python/BUILD",
        "offline/rules_python/python/defs.bzl",
    ],
    visibility = ["//:__pkg__"],
)

cc_binary(
    name = "compile_rules",
    srcs = ["compile_rules.c"],
    visibility = ["//plugins/simplify:__pkg__"],
    deps = [
        "//core/host/rules",
        "//core/host/support",
        "//sdk",
    ],
)
