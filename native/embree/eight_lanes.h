// Vectors of eight lanes: one register with AVX2 or AVX-512, or else two of NEON or SSE2.
// All of it has internal linkage, so the linker cannot put one processor's code on another's path.
#pragma once

#include <cstdint>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace rayrover {
namespace {

constexpr int kLanes = 8;

template <typename Vector, typename T>
Vector Load(const T* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector, typename T>
void Store(T* to, Vector vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

// For each byte, the numbers of its set bits, a byte each.
struct BitLists {
  uint64_t of[256] = {};

  constexpr BitLists() {
    for (int bits = 0; bits < 256; bits++) {
      for (int bit = 7; bit >= 0; bit--) {
        if (bits >> bit & 1) of[bits] = of[bits] << 8 | bit;
      }
    }
  }
};
constexpr BitLists kBitLists;

#ifdef __AVX2__

using Floats = float __attribute__((vector_size(32)));
using Ints = int32_t __attribute__((vector_size(32)));
constexpr Ints kLaneNumbers = {0, 1, 2, 3, 4, 5, 6, 7};

inline Floats Splat(float value) { return value - Floats{}; }
inline Ints SplatInt(int32_t value) { return value - Ints{}; }
inline Floats LoadTwice(const float* four) {
  return _mm256_broadcast_ps(reinterpret_cast<const __m128*>(four));
}
inline Floats Select(Ints mask, Floats a, Floats b) { return mask ? a : b; }
inline Ints Select(Ints mask, Ints a, Ints b) { return mask ? a : b; }
// If `a` is NaN, Min and Max give `b`.
inline Floats Min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats Max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats Fma(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
// The sign of each lane, as one bit.
inline unsigned Bits(Ints mask) { return _mm256_movemask_ps(reinterpret_cast<Floats>(mask)); }

// What `pick` leaves of all the lanes.
template <typename Pick>
float Fold(Floats a, const Pick& pick) {
  a = pick(a, _mm256_permute2f128_ps(a, a, 1));
  a = pick(a, _mm256_permute_ps(a, 0x4e));
  return pick(a, _mm256_permute_ps(a, 0xb1))[0];
}

// Lane i is what `pick` leaves of all the lanes of row(i).
template <typename Row, typename Pick>
Floats FoldRows(const Row& row, const Pick& pick) {
  const auto fold = [&](Floats a, Floats b) {
    return pick(_mm256_shuffle_ps(a, b, 0x88), _mm256_shuffle_ps(a, b, 0xdd));
  };
  const Floats low = fold(fold(row(0), row(1)), fold(row(2), row(3)));
  const Floats high = fold(fold(row(4), row(5)), fold(row(6), row(7)));
  return pick(_mm256_permute2f128_ps(low, high, 0x20), _mm256_permute2f128_ps(low, high, 0x31));
}

// Stores the lanes whose bit is set one after another, and anything in the rest of the eight.
inline void StorePacked(int32_t* to, Ints values, unsigned bits) {
  const auto all = reinterpret_cast<__m256i>(values);
#ifdef __AVX512VL__
  Store(to, _mm256_maskz_compress_epi32(bits, all));
#else
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kBitLists.of[bits]));
  Store(to, _mm256_permutevar8x32_epi32(all, order));
#endif
}

#else

using HalfFloats = float __attribute__((vector_size(16)));
using HalfInts = int32_t __attribute__((vector_size(16)));

// Compilers take comparisons apart lane by lane in a vector that is wider than a register.
template <typename Half>
struct Halves {
  Half low, high;

  auto operator[](int lane) const { return (lane < 4 ? low : high)[lane & 3]; }
  Halves operator-() const { return {-low, -high}; }
  Halves operator~() const { return {~low, ~high}; }
};

using Floats = Halves<HalfFloats>;
using Ints = Halves<HalfInts>;
constexpr Ints kLaneNumbers = {{0, 1, 2, 3}, {4, 5, 6, 7}};

#define RAYROVER_LANEWISE(op)                                                  \
  template <typename Half>                                                     \
  auto operator op(Halves<Half> a, Halves<Half> b) {                           \
    return Halves<decltype(a.low op b.low)>{a.low op b.low, a.high op b.high}; \
  }                                                                            \
  template <typename Half>                                                     \
  auto operator op(Halves<Half> a, decltype(a[0]) b) {                         \
    return Halves<decltype(a.low op b)>{a.low op b, a.high op b};              \
  }
RAYROVER_LANEWISE(+)
RAYROVER_LANEWISE(-)
RAYROVER_LANEWISE(*)
RAYROVER_LANEWISE(/)
RAYROVER_LANEWISE(&)
RAYROVER_LANEWISE(|)
RAYROVER_LANEWISE(^)
RAYROVER_LANEWISE(<)
RAYROVER_LANEWISE(<=)
RAYROVER_LANEWISE(>)
RAYROVER_LANEWISE(>=)
RAYROVER_LANEWISE(==)
RAYROVER_LANEWISE(!=)
#undef RAYROVER_LANEWISE

inline Floats Splat(float value) { return {value - HalfFloats{}, value - HalfFloats{}}; }
inline Ints SplatInt(int32_t value) { return {value - HalfInts{}, value - HalfInts{}}; }
inline Floats LoadTwice(const float* four) {
  return {Load<HalfFloats>(four), Load<HalfFloats>(four)};
}

template <typename Half>
Halves<Half> Select(Ints mask, Halves<Half> a, Halves<Half> b) {
  return {mask.low ? a.low : b.low, mask.high ? a.high : b.high};
}

#if defined(__aarch64__)
inline HalfFloats Min(HalfFloats a, HalfFloats b) { return vminnmq_f32(a, b); }
inline HalfFloats Max(HalfFloats a, HalfFloats b) { return vmaxnmq_f32(a, b); }
inline Floats Fma(Floats a, Floats b, Floats c) {
  return {vfmaq_f32(c.low, a.low, b.low), vfmaq_f32(c.high, a.high, b.high)};
}
inline unsigned Bits(Ints mask) {
  return vaddvq_s32(((mask.low < 0) & HalfInts{1, 2, 4, 8}) |
                    ((mask.high < 0) & HalfInts{16, 32, 64, 128}));
}
#elif defined(__SSE2__)
inline HalfFloats Min(HalfFloats a, HalfFloats b) { return _mm_min_ps(a, b); }
inline HalfFloats Max(HalfFloats a, HalfFloats b) { return _mm_max_ps(a, b); }
inline Floats Fma(Floats a, Floats b, Floats c) { return a * b + c; }
inline unsigned Bits(Ints mask) {
  return _mm_movemask_ps(reinterpret_cast<HalfFloats>(mask.low)) |
         _mm_movemask_ps(reinterpret_cast<HalfFloats>(mask.high)) << 4;
}
#else
#error "The embree addon needs an x86-64 or a 64-bit ARM processor."
#endif

inline Floats Min(Floats a, Floats b) { return {Min(a.low, b.low), Min(a.high, b.high)}; }
inline Floats Max(Floats a, Floats b) { return {Max(a.low, b.low), Max(a.high, b.high)}; }

template <typename Pick>
float Fold(Floats a, const Pick& pick) {
  HalfFloats b = pick(a.low, a.high);
  b = pick(b, HalfFloats{b[2], b[3], b[0], b[1]});
  return pick(b, HalfFloats{b[1], b[0], b[3], b[2]})[0];
}

template <typename Row, typename Pick>
Floats FoldRows(const Row& row, const Pick& pick) {
  float folded[kLanes];
  for (int i = 0; i < kLanes; i++) folded[i] = Fold(row(i), pick);
  return Load<Floats>(folded);
}

inline void StorePacked(int32_t* to, Ints values, unsigned bits) {
  int32_t all[kLanes];
  Store(all, values);
  for (int i = 0; i < kLanes; i++) to[i] = all[kBitLists.of[bits] >> 8 * i & 7];
}

#endif

constexpr auto kMin = [](auto a, auto b) { return Min(a, b); };
constexpr auto kMax = [](auto a, auto b) { return Max(a, b); };

inline Ints AsInts(Floats a) { return Load<Ints>(&a); }
inline Floats AsFloats(Ints a) { return Load<Floats>(&a); }
inline Floats Abs(Floats a) { return AsFloats(AsInts(a) & INT32_MAX); }
inline Floats Inverse(Floats a) { return Splat(1) / a; }
// Negates the lanes in which `sign` is negative.
inline Floats Signed(Floats a, Floats sign) {
  return AsFloats(AsInts(a) ^ (AsInts(sign) & INT32_MIN));
}

// Eight points or directions.
struct Vectors {
  Floats x, y, z;

  Vectors operator-(const Vectors& b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vectors operator+(const Vectors& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vectors operator*(Floats b) const { return {x * b, y * b, z * b}; }
  Vectors Sizes() const { return {Abs(x), Abs(y), Abs(z)}; }
  Floats Sum() const { return x + y + z; }
  Floats Dot(const Vectors& b) const { return Fma(x, b.x, Fma(y, b.y, z * b.z)); }
  Floats Dot(const Vectors& b, Floats plus) const {
    return Fma(x, b.x, Fma(y, b.y, Fma(z, b.z, plus)));
  }
  Vectors Cross(const Vectors& b) const {
    return {Fma(y, b.z, -(z * b.y)), Fma(z, b.x, -(x * b.z)), Fma(x, b.y, -(y * b.x))};
  }
};

inline Vectors Rows(const float (&rows)[3][kLanes]) {
  return {Load<Floats>(rows[0]), Load<Floats>(rows[1]), Load<Floats>(rows[2])};
}

template <int kLength>
Vectors Column(const float (&rows)[3][kLength], int i) {
  return {Splat(rows[0][i]), Splat(rows[1][i]), Splat(rows[2][i])};
}

inline Vectors Lane(const Vectors& v, int i) {
  const auto lane = [i](const Floats& row) {
    return Splat(Load<float>(reinterpret_cast<const char*>(&row) + i * sizeof(float)));
  };
  return {lane(v.x), lane(v.y), lane(v.z)};
}

}  // namespace
}  // namespace rayrover
