// Tensor cores: mma.sync and wmma, and the instructions that move their fragments.
#pragma once

#include "statement.h"

namespace gpu::matrices {

struct Extents {
  int m = 0, n = 0, k = 0;

  explicit Extents(Statement& s) {
    for (std::string_view each : s.modifiers) {
      if (std::sscanf(std::string(each).c_str(), "m%dn%dk%d", &m, &n, &k) < 2) continue;
      s.has(each);
      return;
    }
    need(false);
  }
};

// They need the whole warp.
inline Work whole_warp(Statement& s, Work work, Flow flow) {
  need(s.has("sync") && s.has("aligned"));
  return s.gathered(
      s.linker.constant(kAllLanes),
      [=](Warp& warp, Lanes lanes) {
        if (lanes != kAllLanes)
          warp.block->fault(warp, __builtin_ctz(lanes), "barrier", "a tensor core needs all 32 threads of a warp");
        work(warp, lanes);
      },
      flow);
}

// A matrix across the registers of a warp. B is held transposed, so its rows are the n.
struct Fragment {
  Type type;
  std::vector<int> registers;
  int rows, columns;
  // The ISA fixes mma's layout. It leaves wmma's open, and here the elements go round the warp in their order.
  bool plain = false, accumulator = false;

  int packed() const { return std::max(32 / type.bits, 1); }

  // Calls `visit(lane, register, shift, row, column)` for each element.
  template <typename Visit>
  void each(Visit visit) const {
    const int count = packed() * registers.size(), run = accumulator ? 2 : packed(), halves = std::max(rows / 8, 1);
    for (int lane = 0; lane < kWarp; ++lane) {
      for (int at = 0; at < count; ++at) {
        const int flat = (lane * count + at) % (rows * columns), group = at / run;
        const int row = plain ? flat / columns : lane / 4 + 8 * (group % halves);
        const int column = plain ? flat % columns : (group / halves * 4 + lane % 4) * run + at % run;
        visit(lane, registers[at / packed()], at % packed() * type.bits, row, column);
      }
    }
  }

  void read(Warp& warp, double* matrix) const {
    const Word kept = type.name == "tf32" ? ~low_bits(13) : ~Word(0);
    each([&](int lane, int index, int shift, int row, int column) {
      const Word bits = warp[index][lane] >> shift & kept;
      matrix[row * columns + column] = type.real() ? real_of(type, bits) : int64_t(Extend(type)(bits));
    });
  }

  void set(Word& target, int shift, Word bits) const {
    target = (shift ? target & low_bits(shift) : 0) | (bits & low_bits(type.bits)) << shift;
  }
};

// The ISA leaves the rounding open. This is the published model of the A100: products are exact, and each block of
// them is aligned to its largest term, cut one bit below float32's last, added, and cut again.
inline double truncating_dot(const double* a, const double* b, int count, int block, double total) {
  for (int start = 0; start < count; start += block) {
    double terms[33] = {total}, largest = std::fabs(total), sum = total;
    const int size = std::min(block, count - start);
    for (int at = 1; at <= size; ++at) sum += terms[at] = a[start + at - 1] * b[start + at - 1];
    for (int at = 1; at <= size; ++at) largest = std::max(largest, std::fabs(terms[at]));
    if (std::isfinite(sum) && largest) {
      const int scale = 24 - (int(word(largest) >> 52) - 1023);
      sum = 0;
      for (int at = 0; at <= size; ++at) sum += __builtin_trunc(terms[at] * Format::power(scale));
      sum *= Format::power(-scale);
    }
    total = std::fabs(sum) < 0x1p128 ? kF32.widen(kF32.narrow(sum, Rounding::kZero)) : sum * INFINITY;
  }
  return total;
}

inline Work product(Statement& s, const Extents& size, std::array<Type, 4> types, bool plain) {
  const auto [m, n, k] = size;
  const Fragment d{types[0], s.outs(0), m, n, plain, true}, a{types[1], s.ins(1, kB32), m, k, plain};
  const Fragment b{types[2], s.ins(2, kB32), n, k, plain}, c{types[3], s.ins(3, types[3]), m, n, plain, true};
  need(std::max(m, n) * k <= 512 && (plain || int(a.registers.size()) * a.packed() * kWarp == m * k));
  return whole_warp(
      s,
      [=, k = k, saturates = s.has("satfinite")](Warp& warp, Lanes) {
        double left[512], right[512], sums[512];
        a.read(warp, left), b.read(warp, right), c.read(warp, sums);
        d.each([&](int lane, int index, int shift, int row, int column) {
          const double *x = left + row * k, *y = right + column * k;
          double total = sums[row * d.columns + column];
          const bool exact = !a.type.real() || a.type.bits == 64;
          for (int at = 0; exact && at < k; ++at) total = std::fma(x[at], y[at], total);
          if (!exact) total = truncating_dot(x, y, k, 128 / a.type.bits, total);
          if (saturates && !d.type.real()) total = std::clamp<double>(total, INT32_MIN, INT32_MAX);
          d.set(warp[index][lane], shift,
                !d.type.real() ? int64_t(total)
                : exact        ? word(total)
                               : d.type.format.narrow(total));
        });
      },
      Flow::kGathered);
}

inline Work multiply(Statement& s) {
  need(s.has("row") && s.has("col"));
  s.has("rn");
  const Extents size(s);
  return product(s, size, {s.type(), s.type(), s.type(), s.type()}, false);
}

// wmma.load and wmma.store.
inline Work move_fragment(Statement& s, bool stores) {
  const int role = s.which({"a", "b", "c", "d"}), by_columns = s.which({"row", "col"});
  need(role >= 0 && by_columns >= 0);
  const Extents size(s);
  const Address address = s.address(!stores, s.space());
  const Type type = s.type();
  const int rows = role == 1 ? size.n : size.m, columns = role < 2 ? size.k : size.n;
  const bool transposed = by_columns != (role == 1);
  const Fragment fragment{type, stores ? s.ins(1, type) : s.outs(0), rows, columns, true};
  const int stride = s.operands.size() > 2 ? s.in(2) : s.linker.constant(transposed ? rows : columns);
  return whole_warp(
      s,
      [=, bytes_each = type.bytes()](Warp& warp, Lanes lanes) {
        const Word start = address(warp, 0), step = uint32_t(warp[stride][0]) * Word(bytes_each);
        if ((start | step) % 16)
          warp.block->fault(warp, 0, "misaligned", "wmma needs a matrix whose rows are aligned to 16 bytes");
        for (int index : stores ? std::vector<int>() : fragment.registers) warp.trust(index, lanes);
        fragment.each([&](int lane, int index, int shift, int row, int column) {
          const Word where = start + (transposed ? column : row) * step + (transposed ? row : column) * bytes_each;
          Word value = warp[index][lane], other = warp.guess(index, lane);
          Bytes bytes;
          if (stores) {
            value >>= shift, other >>= shift;
            std::memcpy(bytes.first, &value, 8), std::memcpy(bytes.other, &other, 8);
            if ((bytes.doubtful = value != other)) bytes.origin = warp.origins[index];
            return store(warp, lane, where, bytes_each, kPlain, bytes);
          }
          load(warp, lane, where, bytes_each, kPlain, bytes);
          fragment.set(warp[index][lane], shift, Bytes::element(bytes.first, bytes_each));
          fragment.set(other, shift, Bytes::element(bytes.doubtful ? bytes.other : bytes.first, bytes_each));
          warp.set_guess(index, lane, other, bytes.origin);
        });
        synchronise(warp, lanes);
      },
      Flow::kGatheredEffect);
}

inline Work warp_matrix(Statement& s) {
  const int what = s.which({"load", "store", "mma"});
  if (what == 0 || what == 1) return move_fragment(s, what);
  need(what == 2 && s.which({"row", "col"}) >= 0 && s.which({"row", "col"}) >= 0);
  s.has("rn");
  const Extents size(s);
  const Type d = s.type(), second = s.type(), half = *type_named("f16");
  return product(s, size, s.next_type() ? std::array{d, second, s.type(), s.type()} : std::array{d, half, half, second},
                 true);
}

// The 16-bit element (row, column) of an 8×8 matrix is in lane 4·row + column/2.
inline std::pair<int, int> source_of(int lane, int half, bool transposed) {
  const int row = lane / 4, column = lane % 4 * 2 + half;
  return transposed ? std::pair{column, row} : std::pair{row, column};
}

// ldmatrix and stmatrix. Each lane names a row of 16 bytes.
inline Work move_matrices(Statement& s) {
  const bool stores = s.name == "stmatrix", transposed = s.has("trans");
  need(s.has("m8n8") && s.which({"x1", "x2", "x4"}) >= 0 && s.type().bits == 16);
  const Address address = s.address(!stores, s.space());
  return whole_warp(
      s,
      [=, registers = stores ? s.ins(1, kB32) : s.outs(0)](Warp& warp, Lanes lanes) {
        Bytes rows[kWarp];
        const int count = 8 * registers.size();
        for (int lane = 0; !stores && lane < count; ++lane)
          load(warp, lane, address(warp, lane), 16, kPlain, rows[lane]);
        for (int at = 0; at < count / 8; ++at) {
          for (int lane = 0; lane < kWarp; ++lane) {
            Bytes own;
            if (stores) own.take(warp, lane, registers[at], 0, 4);
            for (int half = 0; half < 2; ++half) {
              const auto [row, column] = source_of(lane, half, transposed);
              Bytes &line = rows[8 * at + row], &from = stores ? own : line, &to = stores ? line : own;
              const int source = stores ? 2 * half : 2 * column, target = stores ? 2 * column : 2 * half;
              std::memcpy(to.first + target, from.first + source, 2);
              std::memcpy(to.other + target, (from.doubtful ? from.other : from.first) + source, 2);
              if (from.doubtful) to.doubtful = true, to.origin = from.origin;
            }
            if (!stores) own.give(warp, lane, registers[at], 0, 4, kB32);
          }
        }
        for (int lane = 0; stores && lane < count; ++lane)
          store(warp, lane, address(warp, lane), 16, kPlain, rows[lane]);
        synchronise(warp, lanes);
      },
      Flow::kGatheredEffect);
}

inline Work transpose(Statement& s) {
  need(s.has("m8n8") && s.has("trans") && s.type().bits == 16);
  return whole_warp(
      s,
      [to = s.out(), from = s.in(1)](Warp& warp, Lanes) {
        Word results[kWarp] = {};
        for (int at = 0; at < 2 * kWarp; ++at) {
          const auto [row, column] = source_of(at / 2, at % 2, true);
          results[at / 2] |= (warp[from][4 * row + column / 2] >> column % 2 * 16 & 0xFFFF) << at % 2 * 16;
        }
        std::memcpy(warp[to], results, sizeof results);
      },
      Flow::kGathered);
}

inline const Decoders kDecoders = {
    {"mma", multiply},           {"wmma", warp_matrix},    {"ldmatrix", move_matrices},
    {"stmatrix", move_matrices}, {"movmatrix", transpose},
};

}  // namespace gpu::matrices
