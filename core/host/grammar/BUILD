load("//tools:rules.bzl", "host_library", "python_generate")

python_generate(
    name = "tables",
    srcs = [
        "additions.txt",
        "reviewed.txt",
        "//tools:grammar_additions.py",
        "@spirv_headers//:core_grammar",
        "@spirv_headers//:extinst_grammars",
        "@spirv_headers//:registry",
    ],
    outs = [
        "enums.h",
        "tables.c",
    ],
    args = [
        "$(OUTS)",
        "$(location additions.txt)",
        "$(location reviewed.txt)",
        "$(locations @spirv_headers//:core_grammar)",
        "$(locations @spirv_headers//:extinst_grammars)",
        "$(locations @spirv_headers//:registry)",
    ],
    script = "//tools:generate_grammar.py",
)

host_library(
    name = "grammar",
    generated = [
        "enums.h",
        "tables.c",
    ],
    deps = [
        "//core/host/support",
        "//sdk",
        "@spirv_headers",
    ],
)
