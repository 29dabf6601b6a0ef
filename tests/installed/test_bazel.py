"""The Starlark rules, from workspaces of their own. Nothing is downloaded."""

import json
import os
import re
from collections import Counter

from remote_cache import remote_cache
from user import ROOT, TARBALL, UserTest, home

MORE_TARGETS = """
spvpass_plugin(name = "other", srcs = ["more/other.c"])

spvpass_optimize(
    name = "by-path",
    srcs = ["tests/shift.spvasm"],
    pipeline = "more/outer.yaml",
    includes = ["more/inner.yaml"],
    plugins = [":other"],
    flags = ["--option=other.max-shift=10"],
)

spvpass_optimize(name = "shipped", srcs = ["tests/shift.spvasm"], pipeline = "size")

spvpass_optimize(
    name = "precomputed",
    srcs = ["tests/shift.spvasm"],
    pipeline = "more/precompute.yaml",
    extra_outputs = ["uniforms.spv", "uniforms.json"],
)

spvpass_optimize(
    name = "undeclared",
    srcs = ["tests/shift.spvasm"],
    pipeline = "more/outer.yaml",
    plugins = [":other"],
    tags = ["manual"],
)

spvpass_ab(
    name = "comparison",
    srcs = ["tests/shift.spvasm"],
    pipelines = ["performance", "pipeline.yaml"],
    plugins = [":acme"],
)

cc_binary(
    name = "engine",
    srcs = ["embedding/engine.c"],
    local_defines = ["ENGINE_STATIC"],
    deps = ["@spvpass//:plugins", "@spvpass//:static"],
)
"""

# What Bazel itself depends on under Bzlmod, and the little that it needs from each.
STAND_INS = {
    "apple_support": "",
    "buildozer": "",
    "platforms": 'host = use_extension("//host:extension.bzl", "host_platform")\n'
    'use_repo(host, "host_platform")',
    "protobuf": "",
    "rules_cc": "",
    "rules_java": "",
    "rules_license": "",
    "rules_proto": "",
    "rules_python": "",
    "zlib": "",
}

FROM_TARBALL = """
load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")

http_archive(name = "spvpass", url = "{url}", strip_prefix = "spvpass-{version}")
"""


class Bazel(UserTest):
    def bazel(self, workspace: str, arguments: str, status: int = 0) -> str:
        # The wrapper is only the way to a Bazel binary. The workspace sees nothing else of ROOT.
        return self.shell(
            f'cd {workspace} && "$BAZEL" --output_user_root="$HOME/bazel" --max_idle_secs=300'
            f" --host_jvm_args=-XX:TieredStopAtLevel=1 {arguments}",
            status,
            BAZEL=ROOT / "tools/bazel",
            SPVPASS_DEPS_PREFIX=os.environ["SPVPASS_DEPS_PREFIX"],
        )

    def build(self, workspace: str, command: str = "build") -> tuple[Counter[str], Counter[str]]:
        """Returns the targets whose actions ran, and those whose came from the remote cache."""
        log = home() / "executions.json"
        flags = f"--config=offline --remote_cache={self.cache.url} --execution_log_json_file={log}"
        self.bazel(workspace, f"{command} {flags} //...")
        actions = json.loads("[" + re.sub(r"\n}\s*{", "},{", log.read_text()) + "]")
        ran: Counter[str] = Counter()
        cached: Counter[str] = Counter()
        for action in actions:
            (cached if action["cacheHit"] else ran)[action["targetLabel"].split(":")[1]] += 1
        return ran, cached

    def make_workspaces(self) -> None:
        self.shell("""
            spvpass new-plugin acme
            spvpass new-plugin other
            mkdir acme/more
            mv other/other.c acme/more
            cp -r "$PREFIX/share/spvpass/examples/embedding" acme
        """)
        self.replace("acme/BUILD.bazel", '"spvpass_optimize"', '"spvpass_ab", "spvpass_optimize"')
        self.write("acme/BUILD.bazel", self.read("acme/BUILD.bazel") + MORE_TARGETS)
        self.write("acme/more/outer.yaml", "passes: [{include: inner.yaml}]")
        self.write("acme/more/inner.yaml", "plugins: [../libother.so]\npasses: [other]")
        self.write(
            "acme/more/precompute.yaml",
            "passes: [{pass: precompute-uniforms, options: {set: 7, binding: 0}}]",
        )
        self.shell("cp -r acme second")
        version = self.shell("spvpass --version").split()[1]
        self.write("second/WORKSPACE", FROM_TARBALL.format(url=TARBALL.as_uri(), version=version))
        for workspace in ("acme", "second"):
            self.addCleanup(self.bazel, workspace, "clean --expunge")

    def stand_in_for_modules(self) -> str:
        """Returns the flags under which Bzlmod asks no registry."""
        self.shell(
            """
            cp -r "$PREFIX/share/spvpass/bazel-offline" "$HOME/modules"
            cp -r "$DEPS"/share/bazel/install/*/platforms "$HOME/modules"
            """,
            DEPS=os.environ["SPVPASS_DEPS_PREFIX"],
        )
        flags = ["--enable_bzlmod", "--noenable_workspace", "--lockfile_mode=off"]
        flags.append(f"--registry={(home() / 'modules').as_uri()}")
        for name, text in STAND_INS.items():
            folder = home() / "modules" / name
            self.write(f"{folder}/MODULE.bazel", f'module(name = "{name}")\n{text}\n')
            flags.append(f"--override_module={name}={folder}")
        return " ".join(flags)

    def expect_outputs(self, workspace: str) -> None:
        for target, shifts in (("acme-shaders", 1), ("by-path", 2), ("shipped", 0)):
            module = f"{workspace}/bazel-bin/{target}/tests/shift.spv"
            self.assertEqual(self.shifts_in(module), shifts)
        extras = f"{workspace}/bazel-bin/precomputed/tests/shift.spv.uniforms"
        self.assertEqual(json.loads(self.read(f"{extras}.json"))["buffer"]["set"], 7)
        self.shell(f"spvpass val {extras}.spv")
        self.shell(f"{workspace}/bazel-bin/engine acme/embedding/uber.spvasm")
        variants = json.loads(self.read(f"{workspace}/bazel-bin/comparison.json"))["variants"]
        self.assertEqual([variant["failed"] for variant in variants], [0, 0])

    def test_rules_that_bazel_9_lacks_are_loaded(self) -> None:
        self.shell("spvpass new-plugin acme")
        self.shell(
            """
            repository=$PREFIX/share/spvpass/bazel
            warnings=$(printf 'native-%s,' cc-{binary,import,library,test} sh-{binary,library,test})
            "$DEPS/bin/buildifier" -mode=check -lint=warn -warnings="${warnings%,}" \\
              "$repository"/{BUILD.bazel,defs.bzl} acme/BUILD.bazel
            """,
            DEPS=os.environ["SPVPASS_DEPS_PREFIX"],
        )

    def test_rules(self) -> None:
        self.cache = self.enterContext(remote_cache(self.folder / "cache"))
        self.make_workspaces()
        ran, _ = self.build("acme", "test")
        stored = {x.split()[2] for x in self.cache.take_requests() if x.startswith("PUT 201 /ac/")}
        self.expect_outputs("acme")
        self.assertIn("inner.yaml", self.bazel("acme", "build --config=offline undeclared", 1))

        with self.subTest("a second checkout, with spvpass elsewhere, runs nothing"):
            ran_again, cached = self.build("second", "test")
            self.assertEqual(ran_again, Counter())
            self.assertEqual(set(cached), set(ran))
            self.assertLessEqual({f"GET 200 {x}" for x in stored}, set(self.cache.take_requests()))
            self.assertGreaterEqual(len(stored), len(ran))
            self.expect_outputs("second")

        with self.subTest("an edit reruns only what uses it"):
            self.replace("second/more/other.c", '"0.1"', '"0.2"')
            self.assertEqual(set(self.build("second", "test")[0]), {"other", "by-path"})
            self.replace("second/more/inner.yaml", "[other]", "[other, ccp]")
            self.assertEqual(set(self.build("second", "test")[0]), {"by-path"})

        with self.subTest("the first checkout gets the results of the same edits"):
            self.shell("cp second/more/* acme/more")
            ran_again, cached = self.build("acme", "test")
            self.assertEqual((ran_again, set(cached)), (Counter(), {"other", "by-path"}))

        with self.subTest("a cache that has lost its files costs only time"):
            self.cache.evict_files()
            self.bazel("second", "clean")
            self.assertEqual(set(self.build("second", "test --remote_download_all")[0]), set(ran))
            self.expect_outputs("second")

        with self.subTest("a failing case fails its target"):
            self.replace("second/tests/shift.spvasm", "max-shift: 8", "max-shift: 2")
            self.bazel("second", "test --config=offline acme-cases", 3)

        with self.subTest("Bzlmod"):
            self.bazel("acme", "clean")
            self.bazel("acme", f"test {self.stand_in_for_modules()} //...")
            self.expect_outputs("acme")
