// Watches runs in the interpreter, and holds each value against what was claimed of it.
#include <cmath>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "tests/analysis/claims.h"

extern "C" {
#include "core/host/analysis/arithmetic.h"
#include "core/host/interpret/interpret.h"
}

namespace {

using Bits = std::vector<uint64_t>;

struct Value {
  Bits bits;      // empty if it is undefined
  size_t time;    // its place in the invocation's trace
  uint64_t runs;  // how often the instruction has run
};

struct Invocation {
  uint32_t workgroup, subgroup, lane;
  std::vector<spvp_inst> trace;
  std::unordered_map<spvp_inst, Value> latest;
  std::map<spvp_block, uint64_t> trips;  // of the loops, since each was entered
};

// The invocations of one scope, as a key.
using Group = std::tuple<Scope, uint32_t, uint32_t, uint32_t>;

Group GroupOf(const Invocation& i, Scope scope) {
  return {scope, scope <= kWorkgroup ? i.workgroup : 0, scope <= kSubgroup ? i.subgroup : 0,
          scope == kQuad ? i.lane / 4 : 0};
}

class Checker {
 public:
  Checker(TestModule& module, const Claims& claims, Verdicts& verdicts)
      : module_(module), m_(module.m), claims_(claims), verdicts_(verdicts) {}

  void Observe(const interpret_event& event) {
    if (event.run != run_) FinishRun();
    run_ = event.run;
    Invocation& self = invocations_[event.invocation];
    self.workgroup = event.workgroup;
    self.subgroup = event.subgroup;
    self.lane = event.lane;
    Value& result = self.latest[event.inst];
    const Bits previous = result.bits;
    result = {event.is_defined ? Bits(event.bits, event.bits + event.count) : Bits(),
              self.trace.size(), result.runs + 1};
    const InstClaims& claims = claims_.of[event.inst];
    for (const ValueClaims& value : claims.values) {
      auto found = self.latest.find(value.value);
      if (found == self.latest.end()) continue;
      CheckRange(event.inst, value, found->second.bits);
      CheckAgreement(event, self, value, found->second.bits);
      if (value.value != event.inst) CheckLiveness(self, event.inst, value.value);
    }
    if (claims.flow) attendance_[MeetingOf(event, self, claims.flow)]++;
    if (claims.induction.phi) CheckInduction(self, event.inst, claims.induction, previous);
    CheckTrips(self, event.inst, claims);
    self.trace.push_back(event.inst);
  }

  void FinishRun() {
    std::map<Group, uint32_t> sizes;
    for (const auto& [number, invocation] : invocations_) {
      for (Scope scope : {kQuad, kSubgroup, kWorkgroup, kDraw}) sizes[GroupOf(invocation, scope)]++;
      CheckPostDominators(invocation);
    }
    for (const auto& [meeting, count] : attendance_) {
      Judge("uniform flow", count == sizes[std::get<Group>(meeting)], std::get<spvp_inst>(meeting));
    }
    invocations_.clear();
    attendance_.clear();
    agreed_.clear();
  }

 private:
  // The invocations of a group that run an instruction together.
  using Meeting = std::tuple<Group, spvp_inst, uint64_t>;

  // Subgroups do not run in step. But in flow that is uniform, their nth runs belong together.
  static Meeting MeetingOf(const interpret_event& event, Invocation& self, Scope scope) {
    return {GroupOf(self, scope), event.inst,
            scope <= kSubgroup ? event.instance : self.latest[event.inst].runs};
  }

  void Judge(const char* analysis, bool holds, spvp_inst at, spvp_inst value = 0) {
    verdicts_.checked[analysis]++;
    if (holds) return;
    verdicts_.refuted[analysis]++;
    if (!verdicts_.first_failure.empty()) return;
    verdicts_.first_failure =
        std::string(analysis) + " of %" + std::to_string(ir_id(module_.ir, value)) + " at %" +
        std::to_string(ir_id(module_.ir, at)) + " in the block %" +
        std::to_string(ir_id(module_.ir, spvp_parent(m_, at))) + " of\n" + module_.Text();
  }

  void CheckRange(spvp_inst at, const ValueClaims& claims, const Bits& bits) {
    spvp_type type = spvp_type_of(m_, claims.value);
    uint32_t width = spvp_is_bool(m_, type) ? 1 : spvp_width(m_, type);
    const spvp_int_range& i = claims.ints;
    const spvp_float_range& f = claims.floats;
    for (uint64_t lane : bits) {
      if (spvp_is_float(m_, type)) {
        if (f.may_be_nan && f.may_be_negative_zero && std::isinf(f.min) && std::isinf(f.max))
          continue;
        double x = arithmetic_decode(lane, width);
        bool is_negative_zero = x == 0 && std::signbit(x);
        Judge("float range",
              std::isnan(x)
                  ? f.may_be_nan
                  : x >= f.min && x <= f.max && (f.may_be_negative_zero || !is_negative_zero),
              at, claims.value);
      } else if (width && width <= 64) {
        int64_t number = spvp_sign_extend(lane, width);
        if (i.known_zeros | i.known_ones) {
          Judge("known bits", !(lane & i.known_zeros) && !(~lane & i.known_ones), at, claims.value);
        }
        uint64_t all = spvp_truncate(UINT64_MAX, width);
        if (i.unsigned_max - i.unsigned_min == all &&
            static_cast<uint64_t>(i.signed_max) - i.signed_min == all) {
          continue;
        }
        Judge("integer range",
              lane >= i.unsigned_min && lane <= i.unsigned_max && number >= i.signed_min &&
                  number <= i.signed_max,
              at, claims.value);
      }
    }
  }

  void CheckAgreement(const interpret_event& event, Invocation& self, const ValueClaims& claims,
                      const Bits& bits) {
    if (!claims.uniform || bits.empty()) return;
    Scope scope = std::min(claims.uniform, std::max(claims_.of[event.inst].flow, kSubgroup));
    auto [first, is_new] = agreed_.try_emplace({MeetingOf(event, self, scope), claims.value}, bits);
    if (!is_new) Judge("uniform value", first->second == bits, event.inst, claims.value);
  }

  // The value must have been live at the instructions that ran since its definition.
  void CheckLiveness(const Invocation& self, spvp_inst user, spvp_inst value) {
    constexpr size_t kMostSteps = 24;
    const spvp_liveness live = {claims_.live.data(), static_cast<uint32_t>(claims_.live.size())};
    size_t first = self.latest.at(value).time + 1;
    size_t stride = (self.trace.size() - first) / kMostSteps + 1;
    Judge("liveness", spvp_is_live_before(&live, value, user), user, value);
    for (size_t time = first; time < self.trace.size(); time += stride) {
      spvp_inst inst = self.trace[time];
      if (spvp_function_of(m_, inst) != spvp_function_of(m_, value)) continue;
      Judge("liveness", spvp_is_live_before(&live, value, inst), inst, value);
    }
  }

  std::optional<uint64_t> Number(const Invocation& self, spvp_inst value) const {
    if (spvp_is_scalar_constant(m_, value)) return spvp_constant_bits(m_, value);
    auto found = self.latest.find(value);
    if (found == self.latest.end() || found->second.bits.empty()) return std::nullopt;
    return found->second.bits[0];
  }

  void CheckInduction(Invocation& self, spvp_inst inst, const spvp_induction& claim,
                      const Bits& previous) {
    std::optional<uint64_t> expected;
    if (inst != claim.phi) {
      if (auto phi = Number(self, claim.phi)) expected = *phi * claim.scale + claim.offset;
    } else if (!self.trips[spvp_parent(m_, inst)]) {
      expected = Number(self, claim.start);
    } else if (auto step = claim.step ? Number(self, claim.step) : claim.stride;
               step && !previous.empty()) {
      expected = previous[0] + *step;
    }
    std::optional<uint64_t> actual = Number(self, inst);
    if (!expected || !actual) return;
    Judge("induction", spvp_truncate(*expected, spvp_width(m_, spvp_type_of(m_, inst))) == *actual,
          inst, inst);
  }

  void CheckTrips(Invocation& self, spvp_inst branch, const InstClaims& claims) {
    for (spvp_block header : claims.enters) self.trips[header] = 0;
    for (spvp_block header : claims.repeats) {
      uint64_t trips = ++self.trips[header];
      uint64_t most = claims_.max_trips.at(header);
      if (most != UINT64_MAX) Judge("trips", trips <= most, branch, header);
    }
  }

  void CheckPostDominators(const Invocation& self) {
    for (const auto& [inst, value] : self.latest) {
      spvp_inst later = claims_.of[inst].followed_by;
      if (!later) continue;
      auto found = self.latest.find(later);
      Judge("post-dominators", found != self.latest.end() && found->second.time > value.time, inst);
    }
  }

  TestModule& module_;
  const spvp_module* m_;
  const Claims& claims_;
  Verdicts& verdicts_;
  uint32_t run_ = 0;
  std::map<uint32_t, Invocation> invocations_;
  std::map<Meeting, uint32_t> attendance_;
  std::map<std::pair<Meeting, spvp_inst>, Bits> agreed_;
};

}  // namespace

void CheckClaims(TestModule& module, const Claims& claims, uint32_t runs, Verdicts& verdicts) {
  Checker checker(module, claims, verdicts);
  verdicts.runs += interpret_observe(
      module.ir, 1, runs,
      [](void* data, const interpret_event* event) {
        static_cast<Checker*>(data)->Observe(*event);
      },
      &checker);
  checker.FinishRun();
}
