load("//tools:package.bzl", "installation_archive")
load("//tools:source.bzl", "source_archive")
load("//tools:stage.bzl", "stage")

exports_files(
    [
        "docs/passes.md",
        "docs/spirv-opt.md",
        "examples/fade.spvasm",
    ],
    visibility = ["//tests:__subpackages__"],
)

# The part of an installation that the program needs, in bazel-bin/stage.
stage(
    name = "stage",
    folders = {
        "LICENSE": "share/spvpass",
        "//core/host/api:shared": "lib",
        "//pipelines": "share/spvpass/pipelines",
        "//plugins:prelinked": "lib/spvpass",
        "//plugins/simplify:rule_files": "share/spvpass/rules",
        "//sdk:headers": "include/spvpass",
        "//sdk:template": "share/spvpass/template",
        "//sdk:template_tests": "share/spvpass/template/tests",
        "//sdk/integrations/vulkan-layer:VkLayer_spvpass.json": "share/vulkan/explicit_layer.d",
        "//sdk/integrations/vulkan-layer:libVkLayer_spvpass.so": "lib",
        "//sdk/integrations/vulkan-layer:spvpass-layer-worker": "libexec",
        "//sdk/integrations/spirv-tools:cmake": "lib/spvpass-spirv-tools/cmake",
        "//sdk/integrations/spirv-tools:files": "lib/spvpass-spirv-tools",
        "@spirv_headers//:headers": "include/spirv/unified1",
        "@spirv_tools_headers//:headers": "lib/spvpass-spirv-tools/include/spirv-tools",
    },
    plugins = ["//plugins:all_plugins"],
    program = "//core/cli:spvpass",
    visibility = ["//core:host"],
)

sh_binary(
    name = "spvpass",
    srcs = ["//tools:launch.sh"],
    data = [":stage"],
)

installation_archive(
    name = "installation",
    srcs = [
        ":stage",
        "//core/host/api:static",
        "//plugins:static",
        "//sdk:build_files",
        "//sdk/examples:sources",
        "//tools:licenses",
        "//tools:offline_files",
        "//tools:variants.schema.json",
    ] + glob([
        "docs/**",
        "examples/*",
    ]),
    moves = {
        "core/host/api/": "lib/",
        "docs/": "share/doc/spvpass/",
        "examples/": "share/spvpass/examples/",
        "plugins/": "lib/",
        "sdk/bazel/": "share/spvpass/bazel/",
        "sdk/cmake/": "lib/cmake/spvpass/",
        "sdk/examples/": "share/spvpass/examples/",
        "sdk/pkgconfig/": "lib/pkgconfig/",
        "stage/": "",
        "tools/licenses/": "share/spvpass/licenses/",
        "tools/offline/": "share/spvpass/bazel-offline/",
        "tools/variants.schema.json": "share/spvpass/variants.schema.json",
    },
    visibility = ["//tests:__subpackages__"],
)

sh_binary(
    name = "install",
    srcs = ["//tools:install.sh"],
    data = [":installation"],
)

# The release tarball.
genrule(
    name = "dist",
    srcs = [":installation"],
    outs = ["spvpass.tar.gz"],
    cmd = "gzip --no-name <$< >$@",
)

# The sources with their generated tables, and a CMakeLists.txt that is made from Bazel's lists.
source_archive(
    name = "source",
    out = "spvpass-source.tar.gz",
    installation = ":installation",
    products = {
        "//core/cli:spvpass": "program",
        "//core/host/api": "static_library",
        "//core/host/api:shared": "shared_library",
        "//plugins:all_plugins": "plugin",
        "//plugins:pipeline_plugins": "linkable_plugin",
        "//plugins:table": "plugin_archive",
        "//sdk/integrations/spirv-tools:files": "stand_in",
        "//sdk/integrations/vulkan-layer:libVkLayer_spvpass.so": "layer",
        "//sdk/integrations/vulkan-layer:spvpass-layer-worker": "layer_worker",
    },
)
