alias(
    name = "python",
    actual = "bin/python3",
    visibility = ["//visibility:public"],
)
