void interleave(unsigned *out, const unsigned *a, const unsigned *b, int n) {
#pragma omp target teams distribute parallel for map(to : a[0 : n], b[0 : n]) map(from : out[0 : n])
  for (int i = 0; i < n; ++i)
    out[i] = (a[i] & 0xff) | (b[i] & 0xff) << 8 | (a[i] & 0xff00) << 8 | (b[i] & 0xff00) << 16;
}
