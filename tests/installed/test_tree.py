"""The unpacked tarball and the installer."""

import re
import tarfile

from user import ROOT, TARBALL, UserTest, prefix

FADE = '"$PREFIX/share/spvpass/examples/fade.spvasm"'
SYSTEM_LIBRARY = r"lib(c|m|dl|pthread|gcc_s)\.so|ld-linux"
# Its libraries are C++, and find each other and libspvpass from their own folder.
OF_THE_STAND_IN = r".*\[(libstdc\+\+\..*|libSPIRV-Tools.*|libspvpass.*|\$ORIGIN:\$ORIGIN/\.\.)\]"


class Tarball(UserTest):
    def test_runs_the_main_job_wherever_it_is_moved(self) -> None:
        self.shell(f"""
            spvpass as {FADE} -o in.spv
            cp -a "$PREFIX" moved
            ln -s moved/bin/spvpass link
            env -i ./link run -p performance in.spv -o out.spv --depfile out.d
            spvpass val out.spv
            test "$(stat -c %s out.spv)" -lt "$(stat -c %s in.spv)"
        """)
        self.assertNotIn("tools", self.read("out.d"))

    def test_needs_only_the_system(self) -> None:
        binaries = [prefix() / "bin/spvpass", *prefix().glob("lib/**/*.so*")]
        for binary in binaries:
            dynamic = self.shell('readelf --dynamic "$FILE"', FILE=binary)
            if binary.parent.name == "spvpass-spirv-tools":
                dynamic = re.sub(OF_THE_STAND_IN, "", dynamic)
            self.assertNotRegex(dynamic, "RPATH|RUNPATH", binary)
            for needed in re.findall(r"Shared library: \[(.*)\]", dynamic):
                self.assertRegex(needed, SYSTEM_LIBRARY, binary)
        pattern = "|".join([re.escape(str(ROOT)), "execroot", r"\.cache/bazel"])
        self.shell('grep -rlE "$PATTERN" "$PREFIX"', 1, PATTERN=pattern)
        self.assertEqual(self.shell('find "$PREFIX" -xtype l'), "")

    def test_records_nothing_of_its_build(self) -> None:
        self.assertEqual(TARBALL.read_bytes()[3:8], bytes(5), "gzip's name and time")
        with tarfile.open(TARBALL) as archive:
            entries = archive.getmembers()
        self.assertEqual([each.name for each in entries], sorted(each.name for each in entries))
        stamps = {(each.mtime, each.uid, each.gid, each.uname, each.gname) for each in entries}
        self.assertEqual(stamps, {(946684800, 0, 0, "", "")})

    def test_man_page_has_every_flag(self) -> None:
        page = (prefix() / "share/man/man1/spvpass.1").read_text().replace("\\-", "-")
        sections = {part.split("\n")[0]: part for part in page.split("\n.SS ")[1:]}
        commands = re.findall(r"^  (\S+)", self.shell("spvpass --help"), re.MULTILINE)
        self.assertEqual(list(sections), commands)
        for command in commands:
            for flag in re.findall(r"--[a-z-]+", self.shell(f"spvpass {command} --help")):
                self.assertIn(flag, sections[command])

    def test_bash_completes(self) -> None:
        self.write("shader.spv", "")
        rows = [
            ("new-", "new-plugin"),
            ("run --depf", "--depfile --depfile-target"),
            ("run -p perf", "performance"),
            ("run --float = e", "exact"),
            ("run --passes ccp,ssa-r", "ccp,ssa-rewrite"),
            ("opt --wrap-op", "--wrap-opkill"),
            ("dis sha", "shader.spv"),
        ]
        for typed, offered in rows:
            script = f"""
                set +e
                . "$PREFIX/share/bash-completion/completions/spvpass"
                COMP_WORDS=(spvpass {typed}) COMP_CWORD={len(typed.split())}
                _spvpass
                echo "${{COMPREPLY[*]}}"
            """
            self.assertEqual(self.shell(script).strip(), offered)

    def test_headers_compile_without_warnings(self) -> None:
        headers = sorted(prefix().glob("include/spvpass/*.h"))
        for header in headers:
            self.write(f"{header.stem}.c", f"#include <spvpass/{header.name}>\n")
        self.shell("""
            examples=$PREFIX/share/spvpass/examples
            strict=(-Wall -Wextra -pedantic -Werror -fsyntax-only -I "$PREFIX/include")
            cat ./*.c >all.h
            spvpass new-plugin acme
            gcc -std=c11 "${strict[@]}" ./*.c
            for cc in {gcc,clang}" "{-U,-D}SPVP_DEBUG; do
              $cc -std=c11 "${strict[@]}" -include all.h acme/*.c "$examples"/lowering/*.c
              $cc -std=c++17 "${strict[@]}" -include all.h "$examples"/block-counter/*.cc
            done
        """)


class Installer(UserTest):
    def install(self, arguments: str, status: int = 0) -> str:
        """Starts the installer as `bazel run` does."""
        script = f'umask 077; cd "$BUILT/install.runfiles/spvpass"; "$BUILT/install" {arguments}'
        built = ROOT / "bazel-bin"
        return self.shell(script, status, BUILT=built, BUILD_WORKING_DIRECTORY=self.folder)

    def test_links_stand_in_for_the_tools(self) -> None:
        self.install("--links 'a b'")
        self.shell(f"""
            PATH=$PWD/a\\ b/bin:/usr/bin:/bin
            spirv-as {FADE} -o in.spv
            spirv-opt -O in.spv -o out.spv
            spirv-val out.spv
            spirv-dis out.spv >out.txt
            test ! -e 'a b/WORKSPACE'
        """)
        self.assertIn("OpEntryPoint", self.read("out.txt"))
        self.assertEqual(self.shell("find 'a b' ! -perm -o=r"), "")
        self.shell("'a b/bin/spirv-val' --no-such-flag", 1)

    def test_upgrade_removes_only_its_own_files(self) -> None:
        self.install("--links 'a b'")
        for name in ("a b/lib/spvpass/libretired.so", "a b/lib/spvpass/libown.so", "outside"):
            self.write(name, "")
        manifest = "a b/share/spvpass/manifest"
        self.write(manifest, self.read(manifest) + "lib/spvpass/libretired.so\n../outside\n")
        self.write("a b/include/spirv/unified1/spirv.h", "older")
        self.install("'a b'")
        self.shell("""
            test -e outside
            cd 'a b'
            test ! -e lib/spvpass/libretired.so -a -e lib/spvpass/libown.so -a -e bin/spirv-opt
            diff -r include "$PREFIX/include"
        """)

    def test_keeps_other_packages_files(self) -> None:
        for number, name in enumerate(["bin/spirv-val", "include/spirv/unified1/spirv.h"]):
            self.write(f"{number}/{name}", "theirs")
            self.assertIn("another package's", self.install(f"--links {number}", 1))
            self.assertEqual(self.read(f"{number}/{name}"), "theirs")
            self.assertFalse((self.folder / f"{number}/bin/spvpass").exists())
            self.install(f"--links --force {number}")
            self.shell(f"{number}/bin/spirv-val {FADE}")
        for arguments in ("", "a b", "--link a"):
            self.assertIn("usage:", self.install(arguments, 2))
