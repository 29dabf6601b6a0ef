// The codec behind strings and vectors, and a module that uses most of the syntax.
#ifndef TESTS_CODEC_FIXTURE_H
#define TESTS_CODEC_FIXTURE_H

#include <string>
#include <vector>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/host/codec/disassemble.h"
#include "core/host/codec/input.h"
}

using Words = std::vector<uint32_t>;

inline std::string BytesOf(const Words& words) {
  return std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size());
}

inline assemble_options AssembleOptions(const environment* target, bool preserve_numeric_ids) {
  assemble_options options = {};
  options.environment = target;
  options.preserve_numeric_ids = preserve_numeric_ids;
  return options;
}

struct Codec {
  GuardedHeap heap;
  std::string errors;  // of the last call, as "line:column: message"
  diag_sink sink = {Record, this, nullptr, 0};

  // These give an empty result after an error.
  Words Assemble(const std::string& source, assemble_options options = {}) {
    assembly out = {};
    errors.clear();
    heap.Run([&] { assemble(&out, &heap, source.data(), source.size(), &options, &sink); });
    Words words(out.words.items, out.words.items + out.words.count);
    assembly_free(&out, &heap);
    return words;
  }

  std::string Disassemble(const std::string& bytes, disassemble_options options = {},
                          input_options reading = {}) {
    text out = {&heap, nullptr, 0, 0};
    errors.clear();
    bool done = heap.Run([&] {
      input in;
      if (input_load(&in, &heap, bytes.data(), bytes.size(), &reading, &sink)) {
        disassemble(&out, &in.binary, &options);
      }
      input_free(&in, &heap);
    });
    std::string result = done ? text_string(&out) : "";
    text_free(&out);
    return result;
  }

  static void Record(void* user, const diagnostic* d) {
    static_cast<Codec*>(user)->errors +=
        std::to_string(d->place.line) + ":" + std::to_string(d->place.column) + ": " + d->message;
  }
};

inline const std::string kSample = R"asm(; Not a valid shader: it only has to decode.
OpCapability Shader
OpExtension "SPV_KHR_non_semantic_info"
%glsl = OpExtInstImport "GLSL.std.450"
%notes = OpExtInstImport "NonSemantic.Notes"
%printf = OpExtInstImport "NonSemantic.DebugPrintf"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %id
OpExecutionMode %main LocalSize 8 1 1
%file = OpString "caf\é \"quoted\" back\\slash ; (not, a comment)"
OpName %main "main(vf3;"
OpName %a "twin"
OpName %b "twin"
OpName %c "twin_0"
OpName %entry ""
OpName %body "40"
OpDecorate %id BuiltIn WorkgroupId
OpDecorate %a RelaxedPrecision
OpDecorate %a FPFastMathMode NotNaN|NSZ
OpMemberDecorate %block 0 Offset 0x10
%void = OpTypeVoid
%bool = OpTypeBool
%i16 = OpTypeInt 16 1
%u32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 1
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%v3 = OpTypeVector %u32 3
%7 = OpConstant %u32 4
%array = OpTypeArray %v3 %7
%block = OpTypeStruct %array
%pointer = OpTypePointer Input %v3
%signature = OpTypeFunction %void
%yes = OpConstantTrue %bool
%low = OpConstant %i16 -32768
%wide = OpConstant %i64 -5000000000
%tiny = OpConstant %f16 0x1p-24
%nan = OpConstant %f32 -0x1.8p+128
%tenth = OpConstant %f64 0.1
%sum = OpSpecConstantOp %u32 IAdd %7 %7
%id = OpVariable %pointer Input
%main = OpFunction %void Inline|Pure %signature
%entry = OpLabel
%a = OpExtInst %f32 %glsl Sqrt %nan
%b = OpExtInst %void %notes 12 %a
%said = OpExtInst %void %printf DebugPrintf %file %a
%c = OpLoad %v3 %id Volatile|Aligned 16
OpBranch %loop
%done = OpLabel
OpReturn
%dead = OpLabel
OpUnreachable
%loop = OpLabel
OpLoopMerge %done %next DependencyLength|MaxIterations 2 9
OpBranchConditional %yes %body %done 3 1
%next = OpLabel
OpBranch %loop
%body = OpLabel
OpSelectionMerge %join None
OpSwitch %wide %join -1 %one 0x100000000 %two
%two = OpLabel
OpBranch %join
%one = OpLabel
OpBranch %two
%join = OpLabel
%phi = OpPhi %u32 %7 %body %sum %two
OpBranch %next
OpFunctionEnd
)asm";

#endif
