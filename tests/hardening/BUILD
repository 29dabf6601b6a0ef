load("//tools:rules.bzl", "host_test")

host_test(
    name = "hardening",
    data = [
        "//:stage",
        "//tests/libfuzzer:seeds",
    ],
    linkopts = ["-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=__strdup,--wrap=free"],
    deps = [
        "//core/host/pipeline",
        "//tests/plugin:sandbox",
    ],
)
