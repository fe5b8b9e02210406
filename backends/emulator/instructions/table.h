// Finds the decoder of each instruction. One that the emulator lacks is refused by name, when a thread reaches it.
#pragma once

#include "choices.h"
#include "control.h"
#include "conversions.h"
#include "exchanges.h"
#include "matrices.h"
#include "reals.h"

namespace gpu {

inline Decoder decoder_of(const Statement& s) {
  const Decoders* arithmetic = s.next_type() && s.next_type()->real() ? &reals::kDecoders : &integers::kDecoders;
  for (const Decoders* table : {arithmetic, &choices::kDecoders, &conversions::kDecoders, &transfers::kDecoders,
                                &exchanges::kDecoders, &matrices::kDecoders, &control::kDecoders}) {
    if (const auto found = table->find(s.name); found != table->end()) return found->second;
  }
  throw Lacking{};
}

inline void Linker::decode(std::string_view opcode, const std::vector<Operand>& operands) {
  std::string refusal = text("the emulator lacks the instruction ", opcode);
  try {
    Statement statement(*this, opcode, operands);
    Work work = decoder_of(statement)(statement);
    need(statement.modifiers.empty());
    program.code.back().work = std::move(work);
    return;
  } catch (const Lacking&) {
  } catch (const Stop& stop) {
    refusal = stop.words;
  }
  program.code.back().flow = Flow::kEffect;
  program.code.back().work = [refusal](Warp& warp, Lanes) {
    refuse(refusal + ", at " + warp.block->program.where(warp.pc));
  };
}

inline void Linker::begin_function() {
  if (!function->entry) add(), decode("(enter)", {});
}

}  // namespace gpu
