// What is kept of a comparison that a call makes many times. The outcomes are those of sights.py.
#pragma once

#include <cmath>
#include <tuple>

struct Closest {
  double outcomes = 0, a = 0, b = 0;

  static int outcome(double x, double y) { return x < y ? 1 : x == y ? 2 : x > y ? 4 : 0; }

  // Ties go to the larger operands, so that the order of threads does not matter.
  bool is_closer(double x, double y) const {
    return !outcomes || std::tuple(std::fabs(x - y), a, b) < std::tuple(std::fabs(a - b), x, y);
  }

  void note(double x, double y) {
    if (!std::isfinite(x - y)) return;
    if (is_closer(x, y)) a = x, b = y;
    outcomes = int(outcomes) | outcome(x, y);
  }
};
