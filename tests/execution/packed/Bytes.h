// What the host and the GPU share in the tests of packed bytes. INLINE and TABLE come from outside.
#pragma once

using u8 = unsigned char;
using s8 = signed char;

TABLE u8 levels[16] = {3, 9, 14, 22, 37, 51, 70, 99, 127, 128, 177, 190, 204, 229, 240, 255};
TABLE unsigned positive[4] = {0x01017f01, 0x15310715, 0x317f1507, 0x07153115};
TABLE unsigned small[4] = {0x00f803ff, 0xfe010207, 0x07f8fc00, 0x0504fdf9};

INLINE int least(int x, int y) { return x < y ? x : y; }
INLINE int most(int x, int y) { return x > y ? x : y; }
