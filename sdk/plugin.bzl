"""The rule that builds a plugin."""

def spvpass_plugin(name, srcs, visibility = ["//visibility:public"], **attributes):
    """Builds lib<name>.so, which sees the SDK and imports nothing from the host.

    Args:
      name: The plugin's name, as pipelines spell it.
      srcs: Its sources and private headers.
      visibility: Who may depend on it.
      **attributes: Passed to cc_binary, such as testonly or local_defines.
    """
    native.cc_binary(
        name = name,
        srcs = srcs,
        copts = ["-fvisibility=hidden"],
        linkopts = ["-Wl,-z,defs", "-lm"],
        linkshared = True,
        visibility = visibility,
        deps = [Label("//sdk")],
        **attributes
    )
