"""Times `glslang -V -Os` with and without the stand-in. Usage: PREFIX GLSLANG SHADER..."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROUNDS = 3


def cpu_time(command: list[str | Path], preload: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = os.environ | {"LD_PRELOAD": preload}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    # The exit code is 0 even if the optimiser fails, or a preloaded file is missing.
    if result.returncode or "error" in result.stderr.lower():
        sys.exit(result.stdout + result.stderr)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    glslang = Path(sys.argv[2]).resolve()
    shaders = [Path(os.environ.get("BUILD_WORKING_DIRECTORY", ""), name) for name in sys.argv[3:]]
    folder = Path(sys.argv[1]).absolute() / "lib/spvpass-spirv-tools"
    stand_in = f"{folder}/libSPIRV-Tools.so {folder}/libSPIRV-Tools-opt.so"
    variants = {
        "no optimiser": ("-Od", ""),
        "SPIRV-Tools": ("-Os", ""),
        "spvpass": ("-Os", stand_in),
    }
    times: dict[str, list[float]] = {name: [] for name in variants}
    sizes = dict.fromkeys(variants, 0)
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.spv")
        for _ in range(ROUNDS):
            for name, (flag, preload) in variants.items():
                times[name].append(0)
                sizes[name] = 0
                for shader in shaders:
                    times[name][-1] += cpu_time(
                        [glslang, "-V", flag, shader, "-o", output], preload
                    )
                    sizes[name] += output.stat().st_size
    for name in variants:
        ratio = min(times["SPIRV-Tools"]) / min(times[name])
        print(
            f"{name:12} {min(times[name]):6.2f} s {ratio:5.1f} times as fast {sizes[name]:9} bytes"
        )


if __name__ == "__main__":
    main()
