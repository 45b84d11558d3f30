// Calls every function of the header. Header.cpp has the expected values, in the same order.
#include "tests/support/MiniHip.h"

using namespace wavefold;

struct Input {
  u64 value, mask;
  u32 active, key, lane, length;
};

/// Seven bytes, with neither a default constructor nor an assignment.
struct Odd {
  __device__ explicit Odd(u64 x) : first(x), rest{u8(x >> 8), u8(x >> 16), 3, 4, 5, u8(x >> 56)} {}
  __device__ u64 sum() const { return first + rest[0] + rest[1] + rest[3] + rest[5]; }
  using u8 = unsigned char;
  const u8 first;
  u8 rest[6];
};

struct Triple {
  float scale;
  u32 low, high;
};

extern "C" __global__ void header(u64 *out, const Input *inputs, u32 stride) {
  __shared__ u64 board[128];
  u32 thread = flat_thread_id();
  Input in = inputs[thread];
  if (!in.active)
    return;
  out += thread * stride;
  bool odd = in.value & 1;
  lane_mask mask(in.mask);

  *out++ = wave_size() | lane_id() << 8 | wave_id() << 16 | wave_count() << 24;
  *out++ = active_mask();
  *out++ = ballot(odd);
  *out++ = any(in.key == 2) | all(in.key != 2) << 1 | all(odd) << 2 | elect() << 3;
  *out++ = all_equal(in.key) | all_equal(u64(in.key) << 32) << 1 | all_equal(in.value) << 2;
  *out++ = match_any(in.key);
  *out++ = match_any(double(in.key));

  *out++ = lanemask_eq();
  *out++ = lanemask_lt();
  *out++ = lanemask_le();
  *out++ = lanemask_gt();
  *out++ = lanemask_ge();
  *out++ = in_mask(mask) | mask.test(in.lane) << 1 | bool(mask) << 2;
  *out++ = mask.count() | (mask.first() + 1) << 8 | (mask.last() + 1) << 16;
  *out++ = u64(mask.low()) << 32 | mask.high();
  *out++ = ((~mask & in.value) | (mask.without_first() ^ mask << 3)) >> 1;

  *out++ = rank() | rank(odd) << 8 | rank(mask) << 16 | rank(mask, 100) << 24;
  *out++ = inclusive_rank() | inclusive_rank(odd) << 8 | inclusive_rank(mask) << 16;

  *out++ = broadcast_first(in.value);
  *out++ = broadcast_first(short(in.value));
  *out++ = broadcast_first(Odd(in.value)).sum();
  Triple triple = broadcast(Triple{float(in.key), u32(in.value), u32(in.value >> 32)}, in.lane);
  *out++ = (u64(triple.high) << 32 | triple.low) + u32(triple.scale);

  board[thread] = in.value;
  wave_barrier();
  *out++ = board[thread - lane_id() + in.lane];

  *out++ = bit_reverse((unsigned char)in.value) | u64(bit_reverse((unsigned short)in.value)) << 8 |
           u64(bit_reverse(u32(in.value))) << 24;
  *out++ = bit_reverse(in.value);
  *out++ = bit_reverse(in.value, in.length);
  *out++ = bit_reverse(u32(in.value), in.length / 2);
  *out++ = (unsigned char)bit_reverse((signed char)in.value, in.length / 8);
}
