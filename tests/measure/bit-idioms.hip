// One small function for each idiom of bits and bytes, for wavefold-report to count.
#include <hip/hip_runtime.h>

using u32 = unsigned;
using s8x4 = signed char __attribute__((ext_vector_type(4)));
#define IDIOM extern "C" __attribute__((device, used)) u32

static __device__ s8x4 bytes(u32 x) { return __builtin_bit_cast(s8x4, x); }
static __device__ u32 word(s8x4 x) { return __builtin_bit_cast(u32, x); }
static __device__ u32 swap_fields(u32 x, u32 low, int width) {
  return (x & low) << width | (x >> width & low);
}
static __device__ u32 reverse_each_byte(u32 x) {
  return swap_fields(swap_fields(swap_fields(x, 0x55555555, 1), 0x33333333, 2), 0x0f0f0f0f, 4);
}
static __device__ u32 clamp16(int x) { return x < -32768 ? -32768 : x > 32767 ? 32767 : x; }

template <class Byte, class Operation>
static __device__ u32 each_byte(u32 a, u32 b, Operation operation) {
  u32 result = 0;
  for (int i = 0; i < 32; i += 8)
    result |= (operation(Byte(a >> i), Byte(b >> i)) & 0xffu) << i;
  return result;
}
#define EACH_BYTE(name, Byte, value)                                                               \
  IDIOM name(u32 a, u32 b) {                                                                       \
    return each_byte<Byte>(a, b, [](int x, [[maybe_unused]] int y) { return value; });             \
  }

IDIOM pack_halves(u32 a, u32 b) { return (a & 0xffff) | b << 16; }
IDIOM interleave(u32 a, u32 b) {
  return (a & 0xff) | (b & 0xff) << 8 | (a & 0xff00) << 8 | (b & 0xff00) << 16;
}
IDIOM spread_bits(u32 a) { return (a & 1) | (a & 2) << 7 | (a & 4) << 14 | (a & 8) << 21; }
IDIOM byte_perm(u32 a, u32 b, u32 selector) { return __byte_perm(a, b, selector); }
IDIOM clamp_and_pack(int a, int b) { return (clamp16(a) & 0xffff) | clamp16(b) << 16; }

IDIOM reverse_bytes(u32 a) { return reverse_each_byte(a); }
IDIOM reverse_halves(u32 a) { return swap_fields(reverse_each_byte(a), 0x00ff00ff, 8); }
IDIOM reverse_pairs(u32 a) {
  return __builtin_bswap32(swap_fields(swap_fields(a, 0x33333333, 2), 0x0f0f0f0f, 4));
}
IDIOM reverse_by_product(unsigned char a) { return (a * 0x0202020202 & 0x010884422010) % 1023; }

EACH_BYTE(add, unsigned char, x + y)
EACH_BYTE(equal, unsigned char, -(x == y))
EACH_BYTE(less, unsigned char, -(x < y))
EACH_BYTE(maximum, unsigned char, x > y ? x : y)
EACH_BYTE(average, unsigned char, (x + y + 1) >> 1)
EACH_BYTE(distance, unsigned char, x > y ? x - y : y - x)
EACH_BYTE(multiply, unsigned char, (x * y))
EACH_BYTE(negate_if, signed char, y < 0 ? -x : x)

IDIOM subtract_saturating(u32 a, u32 b) {
  return word(__builtin_elementwise_sub_sat(bytes(a), bytes(b)));
}
IDIOM center_six_bits(u32 a) {
  return word(__builtin_elementwise_sub_sat(bytes(a) & 0x3f, s8x4(32)));
}

static __device__ const unsigned char levels[16] = {1,   8,   15,  23,  38,  52,  71,  98,
                                                    131, 150, 176, 191, 205, 228, 241, 250};
EACH_BYTE(look_up, unsigned char, levels[x & 15])
