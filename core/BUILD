# Who may use the host. Plugins and the SDK may not.
package_group(
    name = "host",
    packages = [
        "//",
        "//core/...",
        "//tests/...",
        "//tools/...",
    ],
)

# Who may use the host's layers directly. The program uses //core/host instead.
package_group(
    name = "layers",
    packages = [
        "//",
        "//core/host/...",
        "//tests/...",
        "//tools/...",
    ],
)
