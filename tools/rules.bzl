"""Macros for the host's layers, their generated sources and the tests."""

def host_library(name, srcs = None, hdrs = None, generated = [], **attributes):
    """A layer of the host or a part of the program. Plugins can see neither.

    The program sees a layer only through the headers that //core/host lists.

    Args:
      name: The target's name.
      srcs: Its sources; by default every .c and .inc file under the package.
      hdrs: Its headers; by default every .h file under the package.
      generated: Generated .c, .h and .inc files to add to those.
      **attributes: Passed to cc_library.
    """
    srcs = native.glob(["**/*.c"]) if srcs == None else srcs
    hdrs = native.glob(["**/*.h", "**/*.inc"]) if hdrs == None else hdrs
    is_layer = native.package_name().startswith("core/host/")
    if is_layer:
        native.exports_files(hdrs, visibility = ["//core/host:__pkg__"])
    native.cc_library(
        name = name,
        srcs = srcs + [file for file in generated if file.endswith(".c")],
        hdrs = hdrs + [file for file in generated if not file.endswith(".c")],
        visibility = attributes.pop("visibility", ["//core:layers" if is_layer else "//core:host"]),
        **attributes
    )

def python_generate(name, script, outs, args, srcs = []):
    """Runs a Python script with the pinned interpreter.

    Args:
      name: The target's name.
      script: The script.
      outs: The files that it writes.
      args: Its arguments, with $(location ...), $(locations ...) and $(RULEDIR) expanded.
      srcs: The files that it reads, and the modules that it imports.
    """
    native.genrule(
        name = name,
        srcs = [script] + srcs,
        outs = outs,
        cmd = " ".join(["$(location @python) -B $(location %s)" % script] + args),
        tools = ["@python"],
        visibility = ["//core:host"],
    )

def host_test(name, srcs = None, deps = [], size = "medium", **attributes):
    """A GoogleTest program.

    Args:
      name: The target's name.
      srcs: Its sources; by default every .cc and .h file in the package.
      deps: What it needs besides GoogleTest.
      size: Bazel's test size.
      **attributes: Passed to cc_test.
    """
    native.cc_test(
        name = name,
        srcs = native.glob(["*.cc", "*.h"]) if srcs == None else srcs,
        deps = deps + ["@gtest"],
        size = size,
        **attributes
    )
