load("//sdk:plugin.bzl", "spvpass_plugin")
load("//tools:rules.bzl", "python_generate")

python_generate(
    name = "reference",
    srcs = [
        "//:stage",
        "//tools:manual.py",
    ],
    outs = ["passes.md"],
    args = [
        "$(BINDIR)/stage",
        "$(location passes.md)",
    ],
    script = "//tools:pass_reference.py",
)

sh_test(
    name = "reference_test",
    size = "small",
    srcs = ["reference_test.sh"],
    data = [
        "passes.md",
        "//:docs/passes.md",
    ],
)

sh_binary(
    name = "refresh",
    srcs = ["refresh.sh"],
    data = ["passes.md"],
)

spvpass_plugin(
    name = "acme",
    srcs = ["acme.c"],
)
