load("//tools:rules.bzl", "host_library")

genrule(
    name = "ab_page",
    srcs = ["ab/page.html"],
    outs = ["ab/page.inc"],
    cmd = "od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@",
)

host_library(
    name = "lab",
    generated = ["ab/page.inc"],
    deps = [
        "//core/analysis",
        "//core/codec",
        "//core/fuzz",
        "//core/grammar",
        "//core/ir",
        "//core/pipeline",
        "//core/plugin",
        "//core/support",
        "//core/validate",
        "//sdk",
    ],
)
