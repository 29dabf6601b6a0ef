"""The rule that builds a plugin."""

def spvpass_plugin(name, srcs, deps = [], linkopts = [], visibility = ["//visibility:public"], **attributes):
    """Builds lib<name>.so, which sees the SDK and imports nothing from the host.

    Args:
      name: The plugin's name, as pipelines spell it.
      srcs: Its sources and private headers.
      deps: The headers that it needs besides the SDK.
      linkopts: The libraries that it needs besides libc and libm.
      visibility: Who may depend on it.
      **attributes: Passed to cc_binary, such as testonly or local_defines.
    """
    is_c = all([source.endswith((".c", ".h")) for source in srcs])
    is_shipped = native.package_name().startswith("plugins/")
    native.cc_binary(
        name = name,
        srcs = srcs,
        copts = ["-fvisibility=hidden"],
        # Each segment and each library that a plugin names costs time in every process. The build
        # ID tells the cache of prelinked plugins whether it holds this build.
        linkopts = ["-Wl,-z,defs,--as-needed,--no-rosegment,--build-id", "-lm"] + linkopts + (["-nostartfiles"] if is_c else []),
        linkshared = True,
        visibility = visibility,
        deps = [Label("//sdk")] + deps + ([Label("//tools/glibc")] if is_shipped else []),
        **attributes
    )
