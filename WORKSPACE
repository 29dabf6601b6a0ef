workspace(name = "spvpass")

load("//tools:repositories.bzl", "spvpass_repositories")

spvpass_repositories()
