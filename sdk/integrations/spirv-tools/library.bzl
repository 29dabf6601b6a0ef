"""One shared library of the stand-in."""

def stand_in_library(name, srcs, needs):
    """Links a library that finds the others in its own folder, and libspvpass in the one above.

    Args:
      name: The file's name, which is also its soname.
      srcs: Its sources.
      needs: The shared libraries that it calls.
    """
    native.cc_binary(
        name = name,
        srcs = srcs,
        # In `srcs` they would bring search paths of the build's own.
        additional_linker_inputs = needs + ["exports.lds"],
        # SPIRV-Tools' headers do not mark all that its libraries export.
        copts = ["-O1", "-fvisibility=default", "-fvisibility-inlines-hidden"],
        linkopts = ["$(location %s)" % library for library in needs] + [
            "-Wl,-soname," + name,
            "-Wl,--version-script,$(location exports.lds)",
            "-Wl,-z,defs",
            # The cache of pipelines lasts as long as the process.
            "-Wl,-z,nodelete",
            # The older kind of search path wins over LD_LIBRARY_PATH, which may lead to SPIRV-Tools.
            "-Wl,--disable-new-dtags",
            "-Wl,-rpath,$$ORIGIN:$$ORIGIN/..",
        ],
        linkshared = True,
        deps = [":headers", "//tools/glibc"],
    )
