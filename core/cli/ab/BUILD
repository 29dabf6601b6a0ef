load("//tools:rules.bzl", "host_library")

genrule(
    name = "page",
    srcs = ["page.html"],
    outs = ["page.inc"],
    cmd = "od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@",
)

host_library(
    name = "ab",
    generated = ["page.inc"],
    deps = [
        "//core/cli/batch",
        "//core/cli/describe",
        "//core/cli/files",
        "//core/cli/json",
        "//core/cli/metrics",
        "//core/cli/observe",
        "//core/cli/system",
        "//core/host",
    ],
)
