"""A module that applies each function of GLSL.std.450 that needs mathematics to many constants."""

import random
import struct

# Each function with its number of arguments, for 32-bit and for 64-bit floats.
CIRCULAR = ["Sin", "Cos", "Tan", "Asin", "Acos", "Atan"]
UNARY = [*CIRCULAR, *(f"{name}h" for name in CIRCULAR), "Exp", "Exp2", "Log", "Log2"]
NARROW = dict.fromkeys(UNARY, 1) | {"Atan2": 2, "Pow": 2}
BOTH = {"Sqrt": 1, "InverseSqrt": 1, "Fract": 1, "RoundEven": 1, "Fma": 3, "FMix": 3, "Length": 1}
REPEATS = 24

START = """OpCapability Shader
OpCapability Float64
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %results
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %block Block
OpDecorate %results DescriptorSet 0
OpDecorate %results Binding 0
OpMemberDecorate %block 0 Offset 0
OpDecorate %array ArrayStride 8
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%v32 = OpTypeVector %f32 3
%v64 = OpTypeVector %f64 3
%array = OpTypeRuntimeArray %f64
%block = OpTypeStruct %array
%block_pointer = OpTypePointer StorageBuffer %block
%pointer = OpTypePointer StorageBuffer %f64
%results = OpVariable %block_pointer StorageBuffer
%zero = OpConstant %uint 0"""


def argument(source: random.Random, function: str, width: int) -> str:
    """A literal in the function's domain. Only the periodic functions get huge ones."""
    value = source.random()
    if function in ("Sin", "Cos", "Tan"):
        value *= 2.0 ** source.randrange(100)
    elif function not in ("Asin", "Acos", "Atanh"):
        value = 1 + 9 * value
    if width == 32:
        (value,) = struct.unpack("f", struct.pack("f", value))
    return value.hex()


def module() -> str:
    source = random.Random(1)
    calls = [(name, count, 32) for name, count in (NARROW | BOTH).items()]
    calls += [(name, count, 64) for name, count in BOTH.items()]
    constants, code = [], []
    for n, (function, count, width) in enumerate(calls * REPEATS):
        names = [f"%a{n}_{k}" for k in range(3 if function == "Length" else count)]
        constants += [
            f"{x} = OpConstant %f{width} {argument(source, function, width)}" for x in names
        ]
        if function == "Length":
            constants.append(f"%vector{n} = OpConstantComposite %v{width} {' '.join(names)}")
            names = [f"%vector{n}"]
        constants.append(f"%index{n} = OpConstant %uint {n}")
        code += [
            f"%r{n} = OpExtInst %f{width} %glsl {function} {' '.join(names)}",
            f"%wide{n} = {'OpFConvert' if width == 32 else 'OpCopyObject'} %f64 %r{n}",
            f"%place{n} = OpAccessChain %pointer %results %zero %index{n}",
            f"OpStore %place{n} %wide{n}",
        ]
    main = ["%main = OpFunction %void None %signature", "%entry = OpLabel", *code, "OpReturn"]
    return "\n".join([START, *constants, *main, "OpFunctionEnd", ""])
