load("//tools:rules.bzl", "host_test")

host_test(
    name = "tools_test",
    data = [
        "//:stage",
        "//tests/bench",
        "//tests/corpus",
        "//tools:install.sh",
    ],
)
