// Holds the shipped passes to the properties and preferences that they declare.
#include <gmock/gmock.h>
#include <spvpass/spvpass.h>

#include <algorithm>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <sstream>

#include "tests/corpus/modules.h"
#include "tests/corpus/product.h"
#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/cases/run.h"
#include "core/host/pipeline/preferences.h"
}

namespace {

using Module = const spvp_module*;
using Names = std::vector<std::string>;
using Loaded = std::unique_ptr<pipeline, decltype(&pipeline_free)>;

Names WordsOf(const char* list) {
  std::istringstream words(list);
  return {std::istream_iterator<std::string>(words), {}};
}

template <typename Test>
bool AnyInst(Module m, spvp_function function, Test test) {
  spvp_foreach_inst (m, function, inst) {
    if (test(inst)) return true;
  }
  return false;
}

// Whether a value of the type may be merged by a phi in any module.
bool IsPlain(Module m, spvp_type type) {
  switch (spvp_opcode(m, type)) {
    case SpvOpTypeBool:
      return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
      return spvp_operand(m, type, 0) >= 32;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
      return IsPlain(m, spvp_operand(m, type, 0));
    case SpvOpTypeStruct:
      spvp_foreach (spvp_operands(m, type, 0), member) {
        if (!IsPlain(m, member)) return false;
      }
      return !spvp_is(m, type, SPVP_DECORATED);
    default:
      return false;
  }
}

bool ReturnsPlainly(Module m, spvp_function function) {
  spvp_type type = spvp_type_of(m, function);
  return spvp_opcode(m, type) == SpvOpTypeVoid || IsPlain(m, type);
}

bool IsSsa(Module m, spvp_function function) {
  return !AnyInst(m, function, [&](spvp_inst inst) {
    if (spvp_opcode(m, inst) != SpvOpVariable || spvp_is(m, inst, SPVP_VOLATILE)) return false;
    spvp_foreach_use (m, inst, use) {
      spvp_inst user = spvp_user(m, use);
      SpvOp opcode = spvp_opcode(m, user);
      if ((opcode != SpvOpLoad && opcode != SpvOpStore) || spvp_use_index(m, use) ||
          spvp_is(m, user, SPVP_EFFECTS))
        return false;
    }
    return IsPlain(m, spvp_pointee_of(m, inst));
  });
}

bool HasSingleReturn(Module m, spvp_function function) {
  int returns = 0;
  spvp_foreach_inst (m, function, inst)
    returns += spvp_opcode(m, inst) == SpvOpReturn || spvp_opcode(m, inst) == SpvOpReturnValue;
  return returns <= 1 || !ReturnsPlainly(m, function);
}

void AddCallees(Module m, spvp_inst inst, std::set<spvp_function>* found) {
  if (spvp_opcode(m, inst) != SpvOpFunctionCall || !found->insert(spvp_callee(m, inst)).second)
    return;
  spvp_foreach_inst (m, spvp_callee(m, inst), inner) AddCallees(m, inner, found);
}

bool IsKill(Module m, spvp_inst inst) {
  return spvp_opcode(m, inst) == SpvOpKill || spvp_opcode(m, inst) == SpvOpTerminateInvocation;
}

// Whether none of the manual's reasons to leave a call can apply.
bool IsSureToBeInlined(Module m, spvp_inst call) {
  spvp_function callee = spvp_callee(m, call);
  std::set<spvp_function> reached;
  spvp_foreach_inst (m, callee, inst) AddCallees(m, inst, &reached);
  if (!reached.insert(callee).second) return false;
  for (spvp_function function : reached) {
    if (AnyInst(m, function, [&](spvp_inst inst) {
          return IsKill(m, inst) || spvp_opcode(m, inst) == SpvOpIgnoreIntersectionKHR ||
                 spvp_opcode(m, inst) == SpvOpTerminateRayKHR;
        }))
      return false;
  }
  spvp_foreach_parameter (m, callee, parameter) {
    if (spvp_is(m, parameter, SPVP_VOLATILE | SPVP_COHERENT) ||
        spvp_decoration(m, parameter, SpvDecorationFuncParamAttr))
      return false;
  }
  return spvp_entry_block(m, callee) && ReturnsPlainly(m, callee) &&
         !(spvp_function_control(m, callee) & SpvFunctionControlDontInlineMask);
}

bool IsInlined(Module m, spvp_function function) {
  bool is_root = spvp_is(m, function, SPVP_EXPORTED);
  spvp_foreach_entry_point (m, entry) is_root |= spvp_entry_function(m, entry) == function;
  return !is_root || !AnyInst(m, function, [&](spvp_inst inst) {
    return spvp_opcode(m, inst) == SpvOpFunctionCall && IsSureToBeInlined(m, inst);
  });
}

// A continue construct is what its target reaches before the loop's header or merge block.
void AddCalleesOfContinue(Module m, spvp_block header, std::set<spvp_function>* found) {
  spvp_block target = spvp_continue_target(m, header);
  if (!target) return;
  std::set<spvp_block> seen = {target, header, spvp_merge_block(m, header)};
  for (std::vector<spvp_block> pending = {target}; !pending.empty();) {
    spvp_block block = pending.back();
    pending.pop_back();
    spvp_foreach_in (m, block, inst) AddCallees(m, inst, found);
    spvp_foreach_successor (m, block, next) {
      if (seen.insert(next).second) pending.push_back(next);
    }
  }
}

bool HasKillsWrapped(Module m, spvp_function function) {
  std::set<spvp_function> callees;
  spvp_foreach_block (m, function, block) AddCalleesOfContinue(m, block, &callees);
  return std::none_of(callees.begin(), callees.end(), [&](spvp_function callee) {
    return AnyInst(m, callee, [&](spvp_inst inst) {
      return IsKill(m, inst) && inst != spvp_first(m, spvp_entry_block(m, callee));
    });
  });
}

bool HasNoDebugInfo(Module m, spvp_function) {
  return !spvp_first(m, SPVP_NAMES) && !spvp_first(m, SPVP_LOCATIONS);
}

// The manual's properties, each as a test of one function.
const std::map<std::string, bool (*)(Module, spvp_function)> kProperties = {
    {"ssa", IsSsa},
    {"single-return", HasSingleReturn},
    {"inlined", IsInlined},
    {"kills-wrapped", HasKillsWrapped},
    {"no-debug-info", HasNoDebugInfo},
};

std::set<std::string> PropertiesOf(Module m) {
  std::set<std::string> held;
  for (const auto& [name, test] : kProperties) {
    held.insert(name);
    spvp_foreach_function (m, function) {
      if (!test(m, function)) held.erase(name);
    }
  }
  return held;
}

class ShippedPasses : public testing::Test {
 protected:
  void SetUp() override {
    config_.installation = installation_.c_str();
    heap_.Run([&] {
      ASSERT_TRUE(pipeline_open_plugins(&set_, &arena_, &config_, &log_));
      plugin_vec plugins = plugin_set_scan(&set_, &log_);
      for (uint32_t i = 0; i < plugins.count; i++) {
        for (uint32_t j = 0; j < plugins.items[i]->export_count; j++)
          Add(plugins.items[i]->exports[j]);
      }
    });
    ASSERT_GT(runnable_.size(), 60U);
  }

  void TearDown() override { plugin_set_close(&set_); }

  void Add(const plugin_export& e) {
    if (e.kind != EXPORT_PASS) return;
    passes_[e.name] = &e.pass;
    if (std::all_of(e.options, e.options + e.option_count,
                    [](const spvp_option& o) { return o.default_value; }))
      runnable_.push_back(e.name);
  }

  Loaded Load(std::string yaml, const Names& passes) {
    yaml += "\npasses:\n";
    for (const std::string& pass : passes) yaml += "- " + pass + "\n";
    return {pipeline_load_text(yaml.data(), yaml.size(), nullptr, &config_, &log_), pipeline_free};
  }

  std::string Misses(const Loaded& p) {
    if (!p) return log_.lines;
    std::string misses;
    heap_.Run([&] {
      preference_vec all = preferences_of(p.get(), &arena_);
      for (uint32_t i = 0; i < all.count; i++) {
        missed_preference miss = preference_judge(p.get(), &all.items[i]);
        if (miss.wanted_first) misses += std::string(preference_text(&arena_, &all.items[i], miss));
      }
    });
    return misses;
  }

  // Notes each property that a pass should have left, and did not.
  pipeline_observer Judge() {
    pipeline_observer judge = {};
    judge.user = this;
    judge.begin = [](void* self, ir_module* ir) {
      static_cast<ShippedPasses*>(self)->held_ = PropertiesOf(&ir->view);
    };
    judge.after_step = [](void* self, ir_module* ir, const pipeline_action* pass,
                          step_outcome outcome) {
      if (outcome != STEP_SKIPPED && outcome != STEP_FAILED)
        static_cast<ShippedPasses*>(self)->JudgeStep(&ir->view, pass->name);
    };
    return judge;
  }

  void JudgeStep(Module m, const std::string& name) {
    std::set<std::string> due = std::exchange(held_, PropertiesOf(m));
    if (!passes_.count(name)) return;
    for (const std::string& property : WordsOf(passes_[name]->invalidates)) due.erase(property);
    for (const std::string& property : WordsOf(passes_[name]->provides)) {
      if (!due.count(property) && held_.count(property)) established_.insert(property);
      due.insert(property);
    }
    for (const std::string& property : due) {
      if (!held_.count(property)) broken_.emplace(name + " does not leave " + property, path_);
    }
  }

  GuardedHeap heap_;
  arena arena_ = ArenaOn(&heap_);
  MessageLog log_;
  std::string installation_ = corpus::StagedTree(), path_;
  pipeline_config config_ = {};
  plugin_set set_ = {};
  std::map<std::string, const spvp_pass*> passes_;
  Names runnable_;  // without options
  std::set<std::string> held_, established_;
  std::map<std::string, std::string> broken_;  // to the first file that shows it

 private:
  static arena ArenaOn(heap* h) {
    arena a = {};
    a.heap = h;
    return a;
  }
};

TEST_F(ShippedPasses, EachHasPreferencesAndNamesOnlyWhatExists) {
  for (const auto& [name, pass] : passes_) {
    EXPECT_GT(pass->preferences.count, 0U) << name << " needs `.preferences`";
    const auto* preferences = static_cast<const spvp_preference*>(pass->preferences.items);
    for (uint32_t i = 0; i < pass->preferences.count; i++) {
      for (const std::string& other : WordsOf(preferences[i].others))
        EXPECT_TRUE(passes_.count(other) || kProperties.count(other)) << name << ": " << other;
    }
    for (const char* list : {pass->needs, pass->provides, pass->invalidates}) {
      for (const std::string& property : WordsOf(list))
        EXPECT_TRUE(kProperties.count(property)) << name << ": " << property;
    }
  }
}

TEST_F(ShippedPasses, TheShippedPipelinesMissNoPreference) {
  for (std::string name : {"performance", "size", "legalize", "specialize", "stages", "strip"})
    EXPECT_EQ(Misses(Load("", {"include: " + name})), "") << name;
  EXPECT_EQ(Misses(Load("", {"include: performance", "merge-blocks"})), "");
}

TEST_F(ShippedPasses, AutoMendsAnyOrderOfTheReorderableOnes) {
  Names names;
  for (const std::string& name : runnable_) {
    if (passes_[name]->flags & (SPVP_PASS_OPTIMIZES | SPVP_PASS_REORDERABLE)) names.push_back(name);
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 10; trial++) {
    std::shuffle(names.begin(), names.end(), random);
    EXPECT_NE(Misses(Load("", names)), "");
    EXPECT_EQ(Misses(Load("order: auto", names)), "");
  }
}

// Each case runs with its own passes, which it was written to exercise, and then with a random
// sequence in which the providers come often.
TEST_F(ShippedPasses, LeaveThePropertiesThatTheyDeclare) {
  Names providers;
  for (const std::string& name : runnable_) {
    if (*passes_[name]->provides) providers.push_back(name);
  }
  std::mt19937 random(1);
  std::vector<Loaded> sequences;
  while (sequences.size() < 32) {
    Names names;
    for (int i = 0; i < 40; i++) {
      const Names& from = i % 3 ? runnable_ : providers;
      names.push_back(from[random() % from.size()]);
    }
    sequences.push_back(Load("on-failure: skip\nverify: each", names));
    ASSERT_NE(sequences.back(), nullptr) << log_.lines;
  }
  corpus::Selection selection;
  selection.folder = "tests/cases";
  pipeline_observer judge = Judge();
  for (const corpus::Module& file : corpus::ListModules(selection)) {
    GuardedHeap h;
    diag_sink silent = {};
    std::string source = corpus::ReadFile(path_ = file.path);
    case_result own;
    // `inlined` allows the calls that a budget leaves, which this test cannot tell from others.
    if (source.find("max-growth") == std::string::npos &&
        source.find("fit-registers") == std::string::npos)
      case_run(&own, &h, path_.c_str(), source.c_str(), &config_, &judge, &silent);
    pipeline_job job = {};
    job.heap = &h;
    job.bytes = source.data();
    job.size = source.size();
    job.sink = &silent;
    job.observers = &judge;
    job.observer_count = 1;
    pipeline_result result;
    pipeline_run(sequences[random() % sequences.size()].get(), &job, &result);
  }
  EXPECT_THAT(broken_, testing::IsEmpty());
  EXPECT_EQ(established_.size(), kProperties.size());
}

}  // namespace
