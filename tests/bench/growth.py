"""Finds the shapes of shader whose cost grows faster than their size.

Each shape is compiled by glslang at two sizes, with and without debug information, and goes through
the shipped pipelines. Eight times the source may cost 16 times the CPU time and the memory, and may
not make the output larger in proportion to the input by more than that factor of two.
`spvpass` and `glslang` must be on PATH. See docs/benchmarks.md.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

FACTOR = 8
SLACK = 2
MOST_BYTES = 2 << 30

PRELUDE = """#version 460
#extension GL_EXT_control_flow_attributes : require
layout(set = 0, binding = 0) buffer Data { float data[]; };
layout(set = 0, binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int mode;
layout(location = 0) out float color;
"""


class Shape(NamedTuple):
    """In the text, `<<...>>` is written once for each number from 1 to n. There `@` stands for the
    number and `$` for the one before it. `N` stands for n."""

    size: int
    body: str
    declarations: str = ""


SHAPES = {
    "straight_line": Shape(250, "<<float t@ = c * data[@] + uv.y; c = sin(t@);>>"),
    "aliases": Shape(250, "float t0 = c; <<float t@ = t$;>> c = tN;"),
    "known_values": Shape(250, "int t0 = 1; <<int t@ = t$ + @;>> c = tN;"),
    "vector_lanes": Shape(250, "vec4 v = vec4(c); <<v[@ % 4] += v[$ % 4] * @.5;>> c = dot(v, v);"),
    "buffer_updates": Shape(250, "<<data[@] += data[$] * c;>>"),
    "samples": Shape(200, "<<c += texture(image, uv + @.5).x;>>"),
    "ifs_in_a_row": Shape(150, "<<if (data[@] > c) data[$] = c; else c += @.5;>>"),
    "else_if_ladder": Shape(50, "<<if (mode == @) c = data[@]; else >> c = 0;"),
    "long_condition": Shape(100, "if (<<data[@] > c && >> mode > 0) c = 1;"),
    "discards": Shape(150, "<<if (data[@] > c) discard;>>"),
    "early_returns": Shape(
        100,
        "c = pick(c);",
        "float pick(float c) { <<if (data[@] > c) return c * @.5;>> return c; }",
    ),
    "fall_through": Shape(150, "switch (mode) { <<case @: c = c * data[@] + 1;>> }"),
    "cases_with_own_variables": Shape(
        100, "<<float t@ = 0;>> switch (mode) { <<case @: t@ = data[@]; break;>> } <<c += t@;>>"
    ),
    "breaks_with_own_variables": Shape(
        100,
        "<<float t@ = 0;>> for (int i = 0; i < mode; i++) { <<t@ += c; if (data[i] > t@) break;>> }"
        "<<c += t@;>>",
    ),
    "loops_in_a_row": Shape(80, "<<for (int i = 0; i < mode; i++) c += data[i + @];>>"),
    "marked_loops_in_a_row": Shape(
        60, "<<[[unroll]] for (int i = 0; i < 3; i++) c += data[i + @];>>"
    ),
    "nested_loops": Shape(15, "<<for (int i@ = 0; i@ < mode; i@++) { c += data[i@];>> <<}>>"),
    "nested_single_trips": Shape(
        12, "<<[[unroll]] for (int i@ = 0; i@ < 1; i@++) { c *= data[i@ + @];>> <<}>>"
    ),
    "local_array": Shape(150, "float a[N + 1]; a[0] = c; <<a[@] = a[$] * data[@];>> c = a[mode];"),
    "globals": Shape(
        150, "<<step@();>> c = gN;", "float g0; <<float g@; void step@() { g@ = g$ + uv.x; }>>"
    ),
    "call_chain": Shape(
        100,
        "c = fN(c);",
        "float f0(float c) { return c; } <<float f@(float c) { return f$(c) * data[@]; }>>",
    ),
    "one_function_many_calls": Shape(
        100,
        "<<c = shade(c, @);>>",
        "float shade(float c, int i) { return c > 1 ? data[i] : c * 2; }",
    ),
    "struct_by_value": Shape(
        60,
        "Wide w; <<w.m@ = data[@];>> <<c += get@(w);>>",
        "struct Wide { <<float m@;>> }; <<float get@(Wide w) { return w.m@ * uv.x; }>>",
    ),
    "coherent_block": Shape(
        250, "<<c += m@;>>", "layout(set = 1, binding = 0) coherent buffer Wide { <<float m@;>> };"
    ),
    "many_buffers": Shape(
        100, "<<b@.value += c;>>", "<<layout(set = 1, binding = @) buffer B@ { float value; } b@;>>"
    ),
    "spec_constants": Shape(
        150, "<<if (on@) c += data[@];>>", "<<layout(constant_id = @) const bool on@ = true;>>"
    ),
}


class Cost(NamedTuple):
    seconds: float
    kilobytes: float
    output_bytes: float


def expand(text: str, n: int) -> str:
    first, *rest = text.split("<<")
    lines = [first]
    for piece in rest:
        line, after = piece.split(">>")
        lines += [line.replace("@", str(i)).replace("$", str(i - 1)) for i in range(1, n + 1)]
        lines.append(after)
    return "\n".join(lines).replace("N", str(n))


def compile_shape(name: str, n: int, has_debug_info: bool, folder: Path) -> Path:
    source = folder / f"{name}-{n}.frag"
    module = source.with_suffix(".debug.spv" if has_debug_info else ".spv")
    if not module.exists():
        shape = SHAPES[name]
        code = f"{shape.declarations}\nvoid main() {{ float c = uv.x; {shape.body} color = c; }}\n"
        source.write_text(PRELUDE + expand(code, n))
        flags = ["-gV"] if has_debug_info else []
        subprocess.run(["glslang", "--quiet", "-V", *flags, source, "-o", module], check=True)
    return module


def limits(seconds: int) -> Callable[[], None]:
    def apply() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))

    return apply


def measure(pipeline: str, module: Path, seconds: int) -> Cost | None:
    """None if the run fails or passes a limit."""
    output = module.with_name("output.spv")
    command = ["spvpass", "run", "-p", pipeline, str(module), "-o", str(output)]
    with subprocess.Popen(
        command, stderr=subprocess.DEVNULL, preexec_fn=limits(seconds)
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
    if status:
        return None
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, output.stat().st_size)


def check(label: str, pipeline: str, small: Path, large: Path, seconds: int) -> bool:
    before, after = measure(pipeline, small, seconds), measure(pipeline, large, seconds)
    if not before or not after:
        print(f"OVER {label}, {pipeline}: failed or passed a limit", flush=True)
        return False
    time, memory, output = (b / a for a, b in zip(before, after, strict=True))
    holds = max(time, memory, output) <= FACTOR * SLACK
    print(
        f"{'ok' if holds else 'OVER'} {label}, {pipeline}: {after.seconds:.2f} s, "
        f"time {time:.0f}x, memory {memory:.0f}x, output {output:.0f}x",
        flush=True,
    )
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    parser.add_argument("--pipelines", default="performance,size,legalize")
    parser.add_argument("--seconds", type=int, default=10, help="the CPU time of one run")
    parser.add_argument("--keep", type=Path, help="keep the modules in this folder, and reuse them")
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in arguments.shapes:
            for debug in (False, True):
                sizes = (SHAPES[name].size, SHAPES[name].size * FACTOR)
                small, large = (compile_shape(name, n, debug, folder) for n in sizes)
                label = f"{name} with debug information" if debug else name
                for pipeline in arguments.pipelines.split(","):
                    results.append(check(label, pipeline, small, large, arguments.seconds))
    print(f"{sum(results)} of {len(results)} grow in proportion")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
