"""A plugin that crashes or hangs costs one module, and a command that does costs one run."""

import re

from wine import WindowsTest

CRASHES = {
    "fault": "Access violation",
    "overflow": "Stack overflow",
    "abort": "Aborted",
    "exit": "it called exit",
    "ExitProcess": "it called exit",
    "ucrt-exit": "it called exit",
}
RUN = "wine spvpass run --plugin hazard.dll --timeout 1"
CULPRIT = "shift.spvasm: error: The pass 'hazard' of plugin 'hazard'"


class Faults(WindowsTest):
    def setUp(self) -> None:
        super().setUp()
        self.shell(
            """
            $MINGW -shared -I "$WINDOWS/include" "$ROOT/tests/platforms/hazard_windows.c" \\
              -o hazard.dll
            mkdir in
            cp shift.spvasm in
            for name in a z; do cp fade.spvasm in/$name.spvasm; done
            """
        )

    def expect_one_loss(self, how: str, message: str) -> None:
        run = f"{RUN} --passes hazard={how} --no-reproducer"
        with self.subTest(how):
            self.assertIn(f"{CULPRIT} {message}", self.shell(f"{run} in -j 1 -o {how}", 1))
            self.assertEqual(set(self.files(how)), {"a.spvasm", "z.spvasm"})
        with self.subTest(f"{how}, without workers"):
            self.assertIn(f"{CULPRIT} {message}", self.shell(f"{run} shift.spvasm -o out.spv", 1))
            self.shell("test ! -e out.spv")

    def test_crashes(self) -> None:
        for how, cause in CRASHES.items():
            self.expect_one_loss(how, f"crashed: {cause}.")

    def test_hangs(self) -> None:
        for how in ("spin", "sleep"):
            self.expect_one_loss(how, "timed out after 1 s")

    def test_reproducer(self) -> None:
        for how in ("overflow", "ExitProcess"):
            report = self.shell(
                f"{RUN} --passes hazard={how} shift.spvasm -o out.spv --reproducer {how}", 1
            )
            self.assertNotIn("did not fail on its own", report)
            (script,) = re.findall(r'^  "(.*run\.cmd)"$', report, re.M)
            self.assertIn(f"crashed: {CRASHES[how]}", self.shell(f"wine cmd /c '{script}'", 1))

    def test_campaign_finds_a_crash(self) -> None:
        campaign = "wine spvpass campaign --plugin hazard.dll --passes hazard=fault --corpus in"
        self.assertIn("Access violation", self.shell(f"{campaign} -j 1 --count 2", 1))

    def test_command_that_hangs(self) -> None:
        self.write(
            "hang.cmd",
            "@spvpass run --plugin hazard.dll --passes hazard=spin --timeout 0 %1 -o NUL\r\n",
        )
        report = self.shell(
            "wine spvpass reduce shift.spvasm -o out.spv --timeout 1 -- hang.cmd || true"
        )
        self.assertIn("timed out", report)
        self.expect_no_process()

    def test_workers_end_with_their_parent(self) -> None:
        self.shell(
            f"""
            {RUN} --timeout 0 --passes hazard=spin in -j 2 -o out >log 2>&1 &
            until test -e out/z.spvasm; do kill -0 $!; sleep 0.1; done
            kill -KILL $!
            """
        )
        self.expect_no_process()

    def test_interrupt_leaves_no_folder(self) -> None:
        self.write(
            "ab.yaml", "plugins: [./hazard.dll]\npasses: [{pass: hazard, options: {how: spin}}]\n"
        )
        self.shell(
            """
            scratch() { find "$WINEPREFIX/drive_c/users" -name 'spvpass-??????' | grep -q .; }
            set -m
            wine spvpass ab ./ab.yaml "command:copy {in} {out}" --corpus in --timeout 0 &
            until scratch; do kill -0 $!; sleep 0.1; done
            kill -INT $!
            if wait $! || scratch; then exit 1; fi
            """
        )
        self.expect_no_process()

    def expect_no_process(self) -> None:
        self.shell(
            """
            for attempt in {1..50}; do
              running=$(wine wmic process get name | tr -d '\\0')
              [[ $running == *wmic.exe* ]]
              [[ $running == *spvpass.exe* ]] || exit 0
              sleep 0.1
            done
            exit 1
            """
        )
