"""The cache of prelinked plugins saves loading them, and changes nothing else."""

import re

from user import UserTest

RUN = 'bin/spvpass run "$PREFIX/share/spvpass/examples/fade.spvasm" -o out.spv'


class Prelinked(UserTest):
    def setUp(self) -> None:
        super().setUp()
        self.shell("""
            mkdir -p bin lib share/spvpass
            cp "$PREFIX/bin/spvpass" bin
            cp -R "$PREFIX/lib/spvpass" lib
            cp -R "$PREFIX/share/spvpass/pipelines" share/spvpass
        """)

    def loaded_by(self, flags: str) -> list[str]:
        report = self.shell(f"LD_DEBUG=files {RUN} {flags}")
        return re.findall(r"calling init: .*/lib/spvpass/(.*)", report)

    def test_it_stands_in_for_the_plugins_of_the_shipped_pipelines(self) -> None:
        for pipeline in ("performance", "size", "legalize", "specialize", "strip"):
            self.assertEqual(self.loaded_by(f"-p {pipeline}"), ["prelinked.cache"], pipeline)

    def test_a_missing_or_broken_cache_is_passed_over(self) -> None:
        self.shell(f"{RUN} -p performance; mv out.spv expected.spv")
        for damage in ("truncate -s 5000", "echo text >", "rm"):
            self.shell(f"{damage} lib/spvpass/prelinked.cache")
            self.assertIn("libccp.so", self.loaded_by("-p performance"))
            self.shell("cmp out.spv expected.spv")

    def test_the_plugin_s_own_file_decides(self) -> None:
        # This is what a rebuild does to the file: it keeps its size, and gets another build ID.
        plugin = self.folder / "lib/spvpass/libccp.so"
        contents = bytearray(plugin.read_bytes())
        contents[contents.index(b"\3\0\0\0GNU\0") + 8] ^= 1
        plugin.write_bytes(contents)
        self.assertIn("libccp.so", self.loaded_by("-p performance"))
        self.shell("truncate -s 5000 lib/spvpass/libinline.so")
        self.assertIn("is truncated", self.shell(f"! {RUN} -p performance"))
        self.shell("rm lib/spvpass/libinline.so")
        self.assertIn("'inline' not found", self.shell(f"! {RUN} -p performance"))

    def test_a_link_is_the_same_plugin_and_a_copy_is_another(self) -> None:
        self.shell("ln -s lib/spvpass/libccp.so link.so; cp lib/spvpass/libccp.so copy.so")
        self.shell(f"{RUN} -p performance --plugin ./link.so")
        self.assertIn("Two plugins", self.shell(f"! {RUN} -p performance --plugin ./copy.so"))
