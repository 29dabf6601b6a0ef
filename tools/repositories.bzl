"""External repositories, each a view of one of the pinned environments."""

def _environment_repository_impl(ctx):
    ctx.watch(Label("//tools:environments/%s.txt" % ctx.attr.environment))
    result = ctx.execute(
        [ctx.path(Label("//tools:environment")), ctx.attr.environment],
        timeout = 3600,
    )
    if result.return_code != 0:
        fail(result.stderr)
    prefix = result.stdout.strip()

    # A deleted environment is then made again.
    ctx.watch(prefix + "/conda-meta/history")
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

    # Bazel's built-in packages load these, and would otherwise download them.
    for repository in ["bazel_skylib", "rules_cc", "rules_python"]:
        native.local_repository(name = repository, path = "tools/offline/" + repository)
