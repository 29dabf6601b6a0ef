"""External repositories, each a view of one of the pinned environments."""

def _prefix(ctx, environment):
    ctx.watch(Label("//tools:environments/%s.txt" % environment))
    result = ctx.execute([ctx.path(Label("//tools:environment")), environment], timeout = 3600)
    if result.return_code != 0:
        fail(result.stderr)
    prefix = result.stdout.strip()

    # A deleted environment is then made again.
    ctx.watch(prefix + "/conda-meta/history")
    return prefix

def _environment_repository_impl(ctx):
    prefix = _prefix(ctx, ctx.attr.environment)
    for link in ctx.attr.links:
        ctx.symlink(prefix + "/" + link, link)
    ctx.template("BUILD", ctx.attr.build_file, {"{prefix}": prefix}, executable = False)

_environment_repository = repository_rule(
    implementation = _environment_repository_impl,
    attrs = {
        "build_file": attr.label(doc = "The BUILD file, in which {prefix} is replaced."),
        "environment": attr.string(doc = "A name in tools/environments."),
        "links": attr.string_list(doc = "The paths of the prefix that the repository holds."),
    },
    environ = [
        "SPVPASS_DEPS_PREFIX",
        "SPVPASS_ORACLE_PREFIX",
        "SPVPASS_SPIRV_TOOLS_PREFIX",
        "XDG_CACHE_HOME",
    ],
)

# Each name that the linker looks for, and its file in the sysroot.
_GLIBC_FILES = {
    "Scrt1.o": "usr/lib64/Scrt1.o",
    "crt1.o": "usr/lib64/crt1.o",
    "crti.o": "usr/lib64/crti.o",
    "crtn.o": "usr/lib64/crtn.o",
    "ld-linux-x86-64.so.2": "lib64/ld-linux-x86-64.so.2",
    "libc.so.6": "lib64/libc.so.6",
    "libc_nonshared.a": "usr/lib64/libc_nonshared.a",
    "libdl.so": "lib64/libdl.so.2",
    "libm.so": "lib64/libm.so.6",
    "libpthread.so": "lib64/libpthread.so.0",
}

def _glibc_repository_impl(ctx):
    sysroot = _prefix(ctx, "glibc") + "/x86_64-conda-linux-gnu/sysroot/"
    for name, path in _GLIBC_FILES.items():
        ctx.symlink(sysroot + path, "lib/" + name)

    # The sysroot's own script has absolute paths, which would lead to the system's files.
    ctx.file("lib/libc.so", "GROUP(libc.so.6 libc_nonshared.a AS_NEEDED(ld-linux-x86-64.so.2))\n")
    ctx.template("BUILD", Label("//tools:external/glibc.BUILD"), executable = False)

_glibc_repository = repository_rule(
    implementation = _glibc_repository_impl,
    environ = ["SPVPASS_GLIBC_PREFIX", "XDG_CACHE_HOME"],
)

_REPOSITORIES = {
    "gtest": ("deps", ["include/gmock", "include/gtest"]),
    "libyaml": ("deps", ["include/yaml.h", "lib/libyaml.a"]),
    "oracle": ("oracle", [
        "bin",
        "include/glslang",
        "include/spirv-tools",
        "include/vk_video",
        "include/vulkan",
        "include/webgpu.h",
        "include/wgpu.h",
        "share/vulkan",
    ]),
    "python": ("deps", ["bin"]),
    "spirv_headers": ("deps", ["include/spirv"]),
    "spirv_tools_headers": ("spirv-tools", ["include/spirv-tools"]),
    "vulkan_headers": ("deps", ["include/vk_video", "include/vulkan"]),
}

def spvpass_repositories(name = None):  # buildifier: disable=unused-variable
    """Declares every repository. Each is set up only when a target needs it.

    Args:
      name: Unused.
    """
    for repository, (environment, links) in _REPOSITORIES.items():
        _environment_repository(
            name = repository,
            build_file = Label("//tools:external/%s.BUILD" % repository),
            environment = environment,
            links = links,
        )
    _glibc_repository(name = "glibc")

    # Bazel's built-in packages load these, and would otherwise download them.
    for repository in ["bazel_skylib", "rules_cc", "rules_python"]:
        native.local_repository(name = repository, path = "tools/offline/" + repository)
