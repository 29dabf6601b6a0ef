// Takes a module through the pipeline of each segment, and prints what the compiler asked to see.
#include "sdk/integrations/spirv-tools/run.h"

#include <algorithm>
#include <chrono>
#include <exception>

#include "sdk/integrations/spirv-tools/environments.h"
#include "sdk/integrations/spirv-tools/live_inputs.h"
#include "sdk/integrations/spirv-tools/tool_call.h"

namespace spvpass {
namespace {

using Clock = std::chrono::steady_clock;

class Runner {
 public:
  Runner(const Request& request, std::vector<uint32_t>& module)
      : request_(request), module_(module) {}

  bool RunSegment(const Segment& segment, Messages& all_messages) {
    messages_ = {};
    pipeline_ = LoadPipeline(FlagsOf(segment), messages_);
    bool finds_inputs = segment.steps.back().kind == Step::kFindsLiveInputs;
    bool is_done = pipeline_ && RunPipeline(segment.steps.front().spec_values, finds_inputs);
    if (is_done && finds_inputs) {
      AddLiveInputs(found_inputs_, segment.steps.back().live);
      // The pass also shows its list in a note, which is for the command line.
      messages_.DropNotes();
    }
    all_messages.Append(messages_);
    return is_done;
  }

  void Finish() {
    if (!listing_.empty()) *request_.listings << "; IR after last pass\n" << listing_ << std::endl;
  }

 private:
  Flags FlagsOf(const Segment& segment) {
    Flags flags = segment.settings;
    for (const Step& step : segment.steps) {
      flags.insert(flags.end(), step.flags.begin(), step.flags.end());
      if (step.kind == Step::kTakesLiveInputs) given_inputs_ = ListLiveInputs(step.live);
      if (step.kind == Step::kTakesLiveInputs || step.kind == Step::kRepeatsLiveInputs)
        flags.back() += "=" + given_inputs_;
    }
    return flags;
  }

  bool RunPipeline(const std::vector<spvp_spec_value>& spec_values, bool finds_inputs) {
    spvp_run_options options = {};
    options.size = sizeof options;
    options.user = this;
    options.report = Callback<spvp_diagnostic, &Runner::Report>;
    // A compiler has no place for an extra output. Without this callback, one fails the run.
    if (finds_inputs) options.receive = Callback<spvp_pass_result, &Runner::Receive>;
    if (request_.listings || request_.times)
      options.observe = Callback<spvp_progress, &Runner::Observe>;
    options.observes_words = request_.listings;
    options.spec_values = spec_values.data();
    options.spec_value_count = static_cast<uint32_t>(spec_values.size());
    Output output;
    spvp_outcome outcome = spvp_pipeline_run(pipeline_.get(), module_.data(),
                                             module_.size() * sizeof(uint32_t), &options, &output);
    if (exception_) std::rethrow_exception(exception_);
    if (output.words) module_.assign(output.words, output.words + output.word_count);
    return outcome == SPVP_OUTCOME_DONE;
  }

  // An exception must not pass through libspvpass, so it waits until that has returned.
  template <typename Event, void (Runner::*Handle)(const Event&)>
  static void Callback(void* user, const Event* event) noexcept {
    auto* self = static_cast<Runner*>(user);
    try {
      (self->*Handle)(*event);
    } catch (...) {
      self->exception_ = std::current_exception();
    }
  }

  void Report(const spvp_diagnostic& diagnostic) { Messages::Collect(&messages_, &diagnostic); }

  void Receive(const spvp_pass_result& finding) {
    if (finding.bytes && std::string_view(finding.pass) == "analyze-live-input")
      found_inputs_.assign(static_cast<const char*>(finding.bytes), finding.size);
  }

  void Observe(const spvp_progress& progress) {
    if (progress.pass && request_.times) {
      std::chrono::duration<double, std::milli> time = Clock::now() - pass_start_;
      *request_.times << progress.pass << ": " << time.count() << " ms, "
                      << (progress.changed ? "changed\n" : "unchanged\n");
    }
    if (progress.pass && request_.listings)
      *request_.listings << "; IR before pass " << progress.pass << "\n" << listing_ << std::endl;
    if (progress.words && (!progress.pass || progress.changed)) List(progress);
    pass_start_ = Clock::now();
  }

  void List(const spvp_progress& progress) {
    spvp_tool_options options = {};
    options.size = sizeof options;
    options.flags = SPVP_DISASSEMBLE_NO_HEADER;
    options.pipeline = pipeline_.get();
    Listing listing;
    spvp_disassemble(progress.words, progress.word_count * sizeof(uint32_t), &options, &listing);
    listing_ = listing.text ? listing.text : "; The module cannot be shown.\n";
  }

  const Request& request_;
  std::vector<uint32_t>& module_;
  Pipeline pipeline_;
  Messages messages_;
  std::exception_ptr exception_;
  std::string found_inputs_, given_inputs_ = "none";
  std::string listing_;  // of the module as the last pass left it
  Clock::time_point pass_start_;
};

// Adds an error for each thing that stands in the way.
bool CanServe(const Request& request, const spv_optimizer_options_t& options, const uint32_t* words,
              Messages& messages) {
  std::vector<std::string> errors;
  if (!EnvironmentName(request.env))
    errors.push_back("The target environment " + std::to_string(request.env) + " is unknown.");
  for (const Step& step : request.steps) {
    if (step.kind == Step::kUnserved) errors.push_back(step.refusal);
  }
  // A pipeline has one limit on ids, which is the optimiser's, so the validator's is tested here.
  uint32_t limit = options.validator.limits[spv_validator_limit_max_id_bound].value_or(
      std::max(options.max_id_bound, kDefaultMaxIdBound));
  if (options.run_validator && HeaderWord(words, 3) > limit)
    errors.push_back("The module's id bound is above the limit of " + std::to_string(limit) + ".");
  for (const std::string& error : errors) messages.AddError(error);
  return errors.empty();
}

}  // namespace

bool Run(const Request& request, const spv_optimizer_options_t& options, const uint32_t* words,
         size_t count, std::vector<uint32_t>& result, Messages& messages) {
  if (!ExpectBinary(words, count, messages) || !CanServe(request, options, words, messages))
    return false;
  std::vector<uint32_t> module(words, words + count);
  Runner runner(request, module);
  for (const Segment& segment : Plan(request, options, words, count)) {
    if (!runner.RunSegment(segment, messages)) return false;
  }
  runner.Finish();
  result = std::move(module);
  return true;
}

}  // namespace spvpass
