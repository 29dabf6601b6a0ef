"""Prints how many test cases passed and failed in one Bazel run, from its build events."""

import json
import sys
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def count_cases(report: Path) -> tuple[int, int]:
    passed = failed = 0
    for case in ElementTree.parse(report).iter("testcase"):
        outcomes = {child.tag for child in case}
        if outcomes & {"failure", "error"}:
            failed += 1
        elif "skipped" not in outcomes and case.get("status") != "notrun":
            passed += 1
    return passed, failed


def main() -> None:
    passed = failed = 0
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        result = json.loads(line).get("testResult")
        if result is None:
            continue
        outputs = {output["name"]: output["uri"] for output in result.get("testActionOutput", [])}
        good = bad = 0
        if "test.xml" in outputs:
            good, bad = count_cases(Path(unquote(urlparse(outputs["test.xml"]).path)))
        passed += good
        # A program can fail after its last case, as when it leaks.
        failed += bad if result["status"] == "PASSED" else max(bad, 1)
    print(passed, failed)


if __name__ == "__main__":
    main()
