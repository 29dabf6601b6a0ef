# tests/platforms/run compiles these for other systems. They are here so that the lint sees them.
cc_library(
    name = "adapters",
    testonly = True,
    srcs = [
        "glibc_names.c",
        "spawn_in_qemu.c",
    ],
)
