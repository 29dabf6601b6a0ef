# A binary that depends on //tools/glibc is linked against glibc 2.17, and so runs on that and on
# every later one. A call of a newer function then fails to link.

# The sanitizers' libraries need the system's own glibc.
config_setting(
    name = "wants_system",
    define_values = {"libc": "system"},
)

config_setting(
    name = "x86_64",
    values = {"cpu": "k8"},
)

alias(
    name = "glibc",
    actual = select({
        ":wants_system": ":system",
        "//conditions:default": ":oldest_if_pinned",
    }),
    visibility = ["//visibility:public"],
)

alias(
    name = "oldest_if_pinned",
    actual = select({
        ":x86_64": ":oldest",
        "//conditions:default": ":system",
    }),
)

cc_library(name = "system")

cc_library(
    name = "oldest",
    srcs = ["newer_names.c"],
    implementation_deps = ["@glibc"],
    tags = ["not-in-source-archive"],
)
