// The class Optimizer.
#include <list>

#include "sdk/integrations/spirv-tools/run.h"

namespace spvtools {

struct Optimizer::Impl {
  spvpass::Request request;
  MessageConsumer consumer = {};
  std::list<std::string> names = {};  // these stay where they are when more steps are added

  void Add(spvpass::Step step) {
    names.push_back(step.name);
    request.steps.push_back(std::move(step));
  }

  void AddFlag(const std::string& flag, bool preserve_interface) {
    spvpass::Step step = spvpass::StepOf(flag);
    step.preserves_interface = preserve_interface;
    Add(std::move(step));
  }
};

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl{{env}}) {}
Optimizer::~Optimizer() = default;

void Optimizer::SetMessageConsumer(MessageConsumer consumer) {
  impl_->consumer = std::move(consumer);
}

const MessageConsumer& Optimizer::consumer() const { return impl_->consumer; }

void Optimizer::SetTargetEnv(const spv_target_env env) { impl_->request.env = env; }

Optimizer& Optimizer::SetPrintAll(std::ostream* out) {
  impl_->request.listings = out;
  return *this;
}

Optimizer& Optimizer::SetTimeReport(std::ostream* out) {
  impl_->request.times = out;
  return *this;
}

Optimizer& Optimizer::SetValidateAfterAll(bool validate) {
  impl_->request.validates_each = validate;
  return *this;
}

Optimizer& Optimizer::RegisterPass(PassToken&& pass) {
  std::unique_ptr<PassToken::Impl> step = std::move(pass.impl_);
  if (step) impl_->Add(std::move(*step));
  return *this;
}

#define DEFINE_PRESET(Name, flag)                                                          \
  Optimizer& Optimizer::Register##Name##Passes() { return Register##Name##Passes(false); } \
  Optimizer& Optimizer::Register##Name##Passes(bool preserve_interface) {                  \
    impl_->AddFlag(flag, preserve_interface);                                              \
    return *this;                                                                          \
  }

DEFINE_PRESET(Performance, "-O")
DEFINE_PRESET(Size, "-Os")
DEFINE_PRESET(Legalization, "--legalize-hlsl")

bool Optimizer::FlagHasValidForm(const std::string& flag) const {
  if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.rfind("--", 0) == 0)) return true;
  spvpass::Messages messages;
  messages.AddError("'" + flag + "' is no flag. Write -O, -Os, --PASS or --PASS=VALUE.");
  messages.Deliver(consumer());
  return false;
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags,
                                        bool preserve_interface) {
  for (const std::string& flag : flags) {
    if (!FlagHasValidForm(flag)) return false;
  }
  // Only loading tells whether there are such passes, and whether they take those values. A pass
  // may need what an earlier one provides, so those are loaded too.
  spvpass::Flags all;
  for (const spvpass::Step& step : impl_->request.steps) {
    if (step.kind == spvpass::Step::kPlain)
      all.insert(all.end(), step.flags.begin(), step.flags.end());
  }
  all.insert(all.end(), flags.begin(), flags.end());
  spvpass::Messages messages;
  if (!spvpass::LoadPipeline(all, messages)) {
    messages.Deliver(consumer());
    return false;
  }
  for (const std::string& flag : flags) impl_->AddFlag(flag, preserve_interface);
  return true;
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags) {
  return RegisterPassesFromFlags(flags, false);
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag, bool preserve_interface) {
  return RegisterPassesFromFlags({flag}, preserve_interface);
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag) {
  return RegisterPassFromFlag(flag, false);
}

std::vector<const char*> Optimizer::GetPassNames() const {
  std::vector<const char*> names;
  for (const std::string& name : impl_->names) names.push_back(name.c_str());
  return names;
}

bool Optimizer::Run(const uint32_t* original_binary, const size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary,
                    spv_optimizer_options opt_options) const {
  spvpass::Messages messages;
  bool is_done =
      spvpass::Run(impl_->request, opt_options ? *opt_options : spv_optimizer_options_t(),
                   original_binary, original_binary_size, *optimized_binary, messages);
  messages.Deliver(consumer());
  return is_done;
}

bool Optimizer::Run(const uint32_t* original_binary, size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary) const {
  return Run(original_binary, original_binary_size, optimized_binary, nullptr);
}

bool Optimizer::Run(const uint32_t* original_binary, const size_t original_binary_size,
                    std::vector<uint32_t>* optimized_binary, const ValidatorOptions& options,
                    bool skip_validation) const {
  spv_optimizer_options_t all = {!skip_validation, *static_cast<spv_validator_options>(options)};
  return Run(original_binary, original_binary_size, optimized_binary, &all);
}

}  // namespace spvtools
