# The libraries and start-up files of an old glibc, which the linker finds before the system's.
cc_library(
    name = "glibc",
    additional_linker_inputs = glob(["lib/*"]),
    linkopts = [
        "-Bexternal/glibc/lib",
        "-Lexternal/glibc/lib",
        # Before glibc 2.34, these were libraries of their own.
        "-Wl,--push-state,--as-needed,-ldl,-lpthread,-lm,--pop-state",
        # Bazel offers the system's libstdc++ to every link, and that library needs a newer glibc.
        "-Wl,--allow-shlib-undefined",
    ],
    visibility = ["//visibility:public"],
)
