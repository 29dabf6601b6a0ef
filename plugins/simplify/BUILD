load("//sdk:plugin.bzl", "spvpass_plugin")

spvpass_plugin(
    name = "simplify",
    srcs = glob([
        "*.c",
        "*.h",
    ]) + ["shipped_rules.c"],
)

# Of two rules that match, the earlier one is applied.
filegroup(
    name = "rule_files",
    # do not sort
    srcs = [
        "rules/integers.rules",
        "rules/floats.rules",
        "rules/arithmetic.rules",
        "rules/bits.rules",
        "rules/logic.rules",
        "rules/bounds.rules",
        "rules/functions.rules",
    ],
    visibility = ["//visibility:public"],
)

genrule(
    name = "compiled_rules",
    srcs = [":rule_files"],
    outs = ["shipped_rules.c"],
    cmd = "$(location //tools:compile_rules) $@ $(SRCS)",
    tools = ["//tools:compile_rules"],
)
