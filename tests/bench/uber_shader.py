"""Prints a fragment shader with many layers of material, each behind a specialisation constant.

The same layers are on by default whatever their total number, so that two sizes show what the
layers that are off cost a variant. See docs/benchmarks.md.
"""

import argparse
import random

STATEMENTS_PER_LAYER = 24

DECLARATIONS = """#version 460
layout(set = 0, binding = 0) uniform Material { vec4 tints[32], lights[32]; int light_count; };
layout(set = 0, binding = 1) uniform sampler2D layers[4];
layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 position;
layout(location = 0) out vec4 color;"""

STATEMENTS = [
    "albedo *= texture(layers[{layer}], uv + offset * {amount}) + tints[{slot}];",
    "offset = fract(offset.yx * {amount} + albedo.xz);",
    "albedo.rgb += reflect(position, tints[{slot}].xyz) * exp2(-albedo.a * {amount});",
    "albedo = min(albedo, vec4({amount})) * inversesqrt(1 + dot(offset, tints[{slot}].zw));",
    "if (offset.x < tints[{slot}].a) albedo = sqrt(abs(albedo)); else offset -= {amount};",
    "for (int i = 0; i < light_count; i++) albedo += {amount} / distance(albedo, lights[i]);",
]


def layer(number: int) -> str:
    draw = random.Random(number)
    lines = [
        draw.choice(STATEMENTS).format(
            layer=draw.randrange(4), slot=draw.randrange(32), amount=draw.randrange(1, 400) / 100
        )
        for _ in range(STATEMENTS_PER_LAYER)
    ]
    return "\n    ".join([f"  if (layer{number}) {{", *lines]) + "\n  }"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layers", type=int)
    parser.add_argument("--on", type=int, default=8, help="how many are on by default")
    arguments = parser.parse_args()
    print(DECLARATIONS)
    for number in range(arguments.layers):
        default = "true" if number < arguments.on else "false"
        print(f"layout(constant_id = {number}) const bool layer{number} = {default};")
    print("void main() {\n  vec4 albedo = tints[0];\n  vec2 offset = uv;")
    for number in range(arguments.layers):
        print(layer(number))
    print("  color = albedo + offset.xyxy;\n}")


if __name__ == "__main__":
    main()
