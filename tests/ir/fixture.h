// A module read from assembly, and passes written as lambdas.
#ifndef TESTS_IR_FIXTURE_H
#define TESTS_IR_FIXTURE_H

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <spvpass/spvpass.h>

#include <functional>

#include "tests/codec/fixture.h"

extern "C" {
#include "core/host/codec/lift.h"
#include "core/host/codec/write.h"
#include "core/host/ir/transaction.h"
#include "core/host/plugin/invoke.h"
}

// Ids are kept as written, so `module[7]` is the handle of %7.
struct TestModule : Codec {
  Words input;
  ir_module* ir = nullptr;
  spvp_module* m = nullptr;
  invocation call = {};
  uint64_t last_run = 0;

  explicit TestModule(const std::string& source, bool checked = true) {
    assemble_options options = {};
    options.preserve_numeric_ids = true;
    input = Assemble(source, options);
    heap.Run([&] {
      binary flat;
      if (binary_decode(&flat, &heap, input.data(), input.size(), nullptr, &sink)) {
        ir = lift_module(&flat, &sink);
      }
    });
    call.plugin = "test";
    call.sink = &sink;
    if (!ir) return;
    m = &ir->view;
    ir->checked = checked;
  }

  spvp_inst operator[](uint32_t id) const {
    for (spvp_inst inst = 0; inst < m->handle_bound; inst++) {
      if (ir_id(ir, inst) == id) return inst;
    }
    return 0;
  }

  Words Write() {
    word_vec words = {};
    heap.Run([&] { write_module(ir, &words); });
    return Words(words.items, words.items + words.count);
  }

  std::string Text() {
    disassemble_options options = {};
    options.raw_id = options.no_indent = options.no_header = true;
    return Disassemble(BytesOf(Write()), options);
  }

  // Runs `body` once, or once for each function, and commits what it changed.
  pass_outcome Run(const std::function<void()>& body) {
    spvp_pass pass = {};
    pass.run = [](spvp_module* module) { return Dispatch(module, 0); };
    last_run = 0;
    return Invoke(pass, [&](spvp_function) { body(); });
  }

  pass_outcome RunOnFunctions(const std::function<void(spvp_function)>& body) {
    spvp_pass pass = {};
    pass.run_function = Dispatch;
    return Invoke(pass, body);
  }

 private:
  static inline thread_local const std::function<void(spvp_function)>* running = nullptr;

  static spvp_status Dispatch(spvp_module*, spvp_function function) {
    (*running)(function);
    return SPVP_OK;
  }

  pass_outcome Invoke(spvp_pass pass, const std::function<void(spvp_function)>& body) {
    pass.name = "lambda";
    running = &body;
    errors.clear();
    pass_outcome outcome = invoke_pass(ir, &pass, &call, &last_run);
    running = nullptr;
    if (outcome == PASS_CHANGED) ir_commit(ir);
    return outcome;
  }
};

#endif
