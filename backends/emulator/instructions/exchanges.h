// What the lanes of a warp do together.
#pragma once

#include "transfers.h"

namespace gpu::exchanges {

inline Work shuffle(Statement& s) {
  const int how = s.which({"up", "down", "bfly", "idx"});
  need(s.has("sync") && how >= 0 && s.type().bits == 32);
  const std::vector<int> to = s.outs(0);
  const int a = s.in(1), b = s.in(2), c = s.in(3);
  return s.gathered(s.in(4), [=](Warp& warp, Lanes lanes) {
    const Word *given = warp[a], *deltas = warp[b], *limits = warp[c];
    int sources[kWarp], insides[kWarp];
    for (int lane = 0; lane < kWarp; ++lane) {
      const int delta = deltas[lane] & 31, segment = limits[lane] >> 8 & 31;
      const int least = lane & segment, edge = least | (limits[lane] & 31 & ~segment);
      const int wanted = how == 0   ? lane - delta
                         : how == 1 ? lane + delta
                         : how == 2 ? lane ^ delta
                                    : least | (delta & ~segment);
      insides[lane] = how ? wanted <= edge : wanted >= edge;
      sources[lane] = insides[lane] ? wanted : lane;
    }
    Word values[kWarp], *target = warp[to[0]];
    Lanes absent = 0;
    for (int lane = 0; lane < kWarp; ++lane) absent |= (~lanes >> sources[lane] & 1) << lane;
    for (int lane = 0; lane < kWarp; ++lane) values[lane] = absent >> lane & 1 ? 0 : given[sources[lane]];
    warp.invented |= absent & lanes;
    for (int lane = 0; lane < kWarp; ++lane) target[lane] = lanes >> lane & 1 ? values[lane] : target[lane];
    Word* flags = warp[to.back()];
    for (int lane = 0; to.size() > 1 && lane < kWarp; ++lane)
      flags[lane] = lanes >> lane & 1 ? insides[lane] : flags[lane];
  });
}

// `function` gives a lane's results from the lanes that take part with it. If `uniform`, they all get the same.
template <typename Function>
Work among_members(Statement& s, size_t mask_at, bool uniform, Function function) {
  need(s.has("sync"));
  const int members = s.in(mask_at);
  return s.gathered(members, [=, to = s.outs(0)](Warp& warp, Lanes lanes) {
    std::array<Word, 2> results[kWarp];
    const int first = __builtin_ctz(lanes);
    EACH_LANE(lane, lanes) {
      const bool alike = uniform && int(lane) != first && Lanes(warp[members][lane] ^ warp[members][first]) == 0;
      results[lane] = alike ? results[first] : function(warp, lane, Lanes(warp[members][lane] & lanes));
    }
    EACH_LANE(lane, lanes) {
      for (size_t at = 0; at < to.size(); ++at) warp[to[at]][lane] = results[lane][at];
    }
  });
}

using Results = std::array<Word, 2>;

inline Work vote(Statement& s) {
  const int how = s.which({"all", "any", "uni", "ballot"}), a = s.in(1, s.type());
  need(how >= 0);
  return among_members(
      s, 2, true, [=, inverted = s.operand(1).negated ? kAllLanes : 0](Warp& warp, int, Lanes members) {
        const Lanes yes = (warp.truth(a) ^ inverted) & members;
        return Results{std::array<Word, 4>{yes == members, yes != 0, !yes || yes == members, yes}[how]};
      });
}

inline Work match(Statement& s) {
  const int all = s.which({"any", "all"});
  need(all >= 0);
  const Type type = s.type();
  return among_members(s, 2, all, [=, a = s.in(1, type)](Warp& warp, int lane, Lanes members) {
    Lanes same = 0;
    EACH_LANE(other, members) same |= Lanes(!Extend(type)(warp[a][other] ^ warp[a][lane])) << other;
    return all ? Results{same == members ? members : 0, same == members} : Results{same};
  });
}

inline Work reduce(Statement& s) {
  const int operation = s.which({"add", "min", "max", "and", "or", "xor"});
  const Type type = s.type();
  need(operation >= 0 && !type.real());
  return among_members(s, 2, true, [=, a = s.in(1, type)](Warp& warp, int lane, Lanes members) {
    Word total = warp[a][lane];
    EACH_LANE(other, members & ~(1u << lane)) {
      total = transfers::combined(transfers::Operation(operation), type, false, total, warp[a][other], 0);
    }
    return Results{total};
  });
}

inline Work elect(Statement& s) {
  return among_members(s, 1, false, [](Warp&, int lane, Lanes members) {
    const int leader = __builtin_ctz(members | 1u << lane);
    return Results{Word(leader), leader == lane};
  });
}

inline Work active_mask(Statement& s) {
  s.type();
  return [to = s.out()](Warp& warp, Lanes lanes) { EACH_LANE(lane, lanes) warp[to][lane] = lanes; };
}

inline const Decoders kDecoders = {
    {"shfl", shuffle}, {"vote", vote},   {"match", match},
    {"redux", reduce}, {"elect", elect}, {"activemask", active_mask},
};

}  // namespace gpu::exchanges
