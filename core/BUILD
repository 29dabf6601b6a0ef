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
