// The JSON writer of the program's reports.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/guarded_heap.h"

extern "C" {
#include "core/cli/json/json.h"
}

namespace {

template <typename Body>
std::string Written(Body body) {
  GuardedHeap h;
  text out = {&h, nullptr, 0, 0};
  json_writer w = {};
  w.out = &out;
  h.Run([&] { body(&w); });
  return text_string(&out);
}

TEST(JsonTest, PlacesCommasAndBracketsAtAnyNesting) {
  std::string json = Written([](json_writer* w) {
    json_begin_object(w);
    json_begin_array(json_key(w, "a"));
    json_begin_object(w);
    json_end(w);
    json_begin_array(w);
    json_end(w);
    json_text(w, "[");
    json_bool(w, true);
    json_end(w);
    json_new_line(w, 1);
    json_integer(json_key(w, "b\""), -3);
    json_new_line(w, 0);
    json_end(w);
  });
  EXPECT_EQ(json, "{\"a\": [{}, [], \"[\", true],\n \"b\\\"\": -3\n}");
}

TEST(JsonTest, ContinuesAnArrayAndWritesOnlyNumbersThatJsonHas) {
  std::string json = Written([](json_writer* w) {
    *w = json_continue_array(w->out, true);
    for (double value : {2.0, 0.25, 1e300, double{NAN}, double{INFINITY}}) json_number(w, value);
    json_seconds(w, 1000000005);
    json_end(w);
  });
  EXPECT_EQ(json, ", 2, 0.25, 1e+300, null, null, 1.000000005]");
}

}  // namespace
