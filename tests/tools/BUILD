load("//tools:rules.bzl", "host_test")

host_test(
    name = "tools_test",
    data = [
        "//:installation",
        "//:stage",
        "//tests/bench",
        "//tests/bench:commands",
        "//tests/corpus",
        "//tools:install.sh",
    ],
)
