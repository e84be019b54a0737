/* Machine primitives, each with a portable form. No search logic belongs here. */
#ifndef DLX_PRIMITIVES_H
#define DLX_PRIMITIVES_H

#include <stdint.h>
#include <string.h>
#if defined(__AVX2__) || defined(__BMI__) || defined(__BMI2__)
#include <immintrin.h>
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "dlx-engine needs a little-endian CPU"
#endif

/* DLX_PORTABLE is a size of vector. It selects the forms that other CPUs get, so that any can test
   them. */
#if defined(DLX_PORTABLE)
#define VEC_BYTES DLX_PORTABLE
#elif defined(__AVX512VBMI2__) && defined(__AVX512VPOPCNTDQ__)
#define VEC_BYTES 64
#define AVX512
#define X86(name) _mm512_##name
typedef __m512i native;
#elif defined(__AVX2__)
#define VEC_BYTES 32
#define AVX2
#define X86(name) _mm256_##name
typedef __m256i native;
#elif defined(__SSE2__)
#include <emmintrin.h>
#define VEC_BYTES 16
#define X86(name) _mm_##name
typedef __m128i native;
#else
#define VEC_BYTES 16
#endif
#define VEC_WORDS (VEC_BYTES / 8)

#define PRIMITIVE static inline __attribute__((always_inline, unused))
#define VECTOR(type) type __attribute__((vector_size(VEC_BYTES)))
#define EACH_WORD(k) for (int k = 0; k < VEC_WORDS; k++)

typedef VECTOR(uint64_t) vec;
typedef VECTOR(uint32_t) vec32;
typedef VECTOR(uint16_t) vec16;
typedef VECTOR(uint8_t) vec8;

/* ---- Words ---- */

PRIMITIVE int lowest_bit(uint64_t x) { return __builtin_ctzll(x); }
PRIMITIVE int highest_bit(uint64_t x) { return 63 - __builtin_clzll(x); }

PRIMITIVE int lowest_bit_or_64(uint64_t x) {
#ifdef __BMI__
    return (int)_tzcnt_u64(x);
#else
    return x ? __builtin_ctzll(x) : 64;
#endif
}

PRIMITIVE int popcount(uint64_t x) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* the builtin would be a library call */
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#else
    return __builtin_popcountll(x);
#endif
}

/* pext, with the work that depends on the mask alone done once. */
typedef struct { uint64_t mask, moves[6]; } Extractor;

PRIMITIVE Extractor extractor(uint64_t mask) {
    Extractor e = {mask, {0}};
#ifndef __BMI2__
    uint64_t gaps = ~mask << 1;
    for (int step = 0; step < 6; step++) {
        uint64_t odd = gaps; /* bits with an odd number of gaps below them */
        for (int shift = 1; shift < 64; shift *= 2) odd ^= odd << shift;
        e.moves[step] = odd & mask;
        mask = (mask ^ e.moves[step]) | e.moves[step] >> (1 << step);
        gaps &= ~odd;
    }
#endif
    return e;
}

PRIMITIVE uint64_t extract(Extractor e, uint64_t x) {
#ifdef __BMI2__
    return _pext_u64(x, e.mask);
#else
    x &= e.mask;
    for (int step = 0; step < 6; step++) {
        uint64_t moving = x & e.moves[step];
        x = (x ^ moving) | moving >> (1 << step);
    }
    return x;
#endif
}

PRIMITIVE int64_t fetch_add(int64_t *counter, int64_t amount) {
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

/* ---- Vectors of words ---- */

PRIMITIVE vec splat(uint64_t x) { return (vec){0} + x; }
PRIMITIVE vec load(const void *from) { vec v; memcpy(&v, from, sizeof v); return v; }
PRIMITIVE void store(void *to, vec v) { memcpy(to, &v, sizeof v); }
PRIMITIVE uint64_t word_of(vec v, int index) { return v[index]; }

/* 0, 1, 2, ... */
PRIMITIVE vec word_indices(void) { vec v = {0}; EACH_WORD(k) v[k] = k; return v; }

/* Bit k says that word k is zero. */
PRIMITIVE uint64_t zero_words(vec v) {
#if defined(AVX512)
    return _mm512_testn_epi64_mask((native)v, (native)v);
#elif defined(AVX2)
    return (uint32_t)_mm256_movemask_pd((__m256d)(v == 0));
#elif defined(X86)
    __m128i halves = _mm_cmpeq_epi32((__m128i)v, _mm_setzero_si128());
    return (uint32_t)_mm_movemask_pd((__m128d)(halves & _mm_slli_epi64(halves, 32)));
#else
    uint64_t bits = 0;
    EACH_WORD(k) bits |= (uint64_t)(v[k] == 0) << k;
    return bits;
#endif
}

PRIMITIVE int any_bit(vec v) { return zero_words(v) != (1u << VEC_WORDS) - 1; }

PRIMITIVE uint64_t sum_words(vec v) {
#if defined(AVX512)
    return _mm512_reduce_add_epi64((native)v);
#else
    uint64_t sum = 0;
    EACH_WORD(k) sum += v[k];
    return sum;
#endif
}

PRIMITIVE vec popcount_words(vec v) {
#if defined(AVX512)
    return (vec)_mm512_popcnt_epi64((native)v);
#elif defined(AVX2)
    const uint64_t low = 0x0302020102010100, high = 0x0403030203020201;
    const native table = (native)(vec){low, high, low, high};
    const uint64_t nibbles = 0x0f0f0f0f0f0f0f0f;
    v = (vec)_mm256_shuffle_epi8(table, (native)(v & nibbles))
        + (vec)_mm256_shuffle_epi8(table, (native)(v >> 4 & nibbles));
    return (vec)_mm256_sad_epu8((native)v, (native){0});
#elif defined(X86)
    v -= v >> 1 & 0x5555555555555555;
    v = (v & 0x3333333333333333) + (v >> 2 & 0x3333333333333333);
    return (vec)_mm_sad_epu8((native)((v + (v >> 4)) & 0x0f0f0f0f0f0f0f0f), (native){0});
#else
    EACH_WORD(k) v[k] = popcount(v[k]);
    return v;
#endif
}

#define SELECT(mask, a, b) (((vec)(mask) & (a)) | (~(vec)(mask) & (b)))

/* Within each word, the odd blocks of `width` bits of a trade places with the even ones of b. */
PRIMITIVE void trade_blocks(vec *a, vec *b, int width) {
    const uint64_t even = ~(uint64_t)0 / (((uint64_t)1 << width) + 1);
#if defined(AVX512)
    if (width >= 8) {
        const uint64_t odd_bytes = ~(~(uint64_t)0 / (((uint64_t)1 << width / 8) + 1));
        const vec bytes = (word_indices() & 1) * 0x0808080808080808 + 0x0706050403020100;
        const native partners = (native)((vec8)bytes ^ (uint8_t)(width / 8)), old = (native)*a;
        *a = (vec)_mm512_mask_shuffle_epi8(old, odd_bytes, (native)*b, partners);
        *b = (vec)_mm512_mask_shuffle_epi8((native)*b, ~odd_bytes, old, partners);
        return;
    }
#endif
    vec difference = (*a >> width ^ *b) & even;
    *b ^= difference;
    *a ^= difference << width;
}

/* The unsigned minimum of each 32-bit half of each word. */
PRIMITIVE vec min_halves(vec a, vec b) {
#if defined(AVX512) || defined(AVX2)
    return (vec)X86(min_epu32)((native)a, (native)b);
#else
    return SELECT((vec32)a < (vec32)b, a, b);
#endif
}

/* ---- Vectors of unsigned bytes ---- */

PRIMITIVE vec splat_byte(uint8_t x) { return (vec)((vec8){0} + x); }
PRIMITIVE vec equal_bytes(vec a, vec b) { return (vec)((vec8)a == (vec8)b); }
PRIMITIVE vec add_bytes(vec a, vec b) { return (vec)((vec8)a + (vec8)b); }
PRIMITIVE vec subtract_bytes(vec a, vec b) { return (vec)((vec8)a - (vec8)b); }

#ifdef X86
PRIMITIVE vec saturating_add(vec a, vec b) { return (vec)X86(adds_epu8)((native)a, (native)b); }
PRIMITIVE vec max_bytes(vec a, vec b) { return (vec)X86(max_epu8)((native)a, (native)b); }
#else
PRIMITIVE vec max_bytes(vec a, vec b) { return SELECT((vec8)a > (vec8)b, a, b); }
PRIMITIVE vec min_bytes(vec a, vec b) { return SELECT((vec8)a < (vec8)b, a, b); }
PRIMITIVE vec saturating_add(vec a, vec b) { return add_bytes(a, min_bytes(b, ~a)); }
#endif

/* In each byte, `then` where a and b share a bit, and elsewhere `otherwise`. */
PRIMITIVE vec where_shared(vec a, vec b, vec then, vec otherwise) {
#if defined(AVX512)
    __mmask64 shared = _mm512_test_epi8_mask((native)a, (native)b);
    return (vec)_mm512_mask_mov_epi8((native)otherwise, shared, (native)then);
#else
    return SELECT(equal_bytes(a & b, splat(0)), otherwise, then);
#endif
}

/* In each byte, `then` where a exceeds b, and elsewhere `otherwise`. */
PRIMITIVE vec where_above(vec a, vec b, vec then, vec otherwise) {
#if defined(AVX512)
    __mmask64 above = _mm512_cmpgt_epu8_mask((native)a, (native)b);
    return (vec)_mm512_mask_mov_epi8((native)otherwise, above, (native)then);
#else
    return SELECT(equal_bytes(max_bytes(a, b), b), otherwise, then);
#endif
}

/* Bit k is the top bit of byte k. */
PRIMITIVE uint64_t byte_signs(vec v) {
#if defined(AVX512)
    return _mm512_movepi8_mask((native)v);
#elif defined(X86)
    return (uint32_t)X86(movemask_epi8)((native)v);
#else
    uint64_t bits = 0;
    v = (v & 0x8080808080808080) * 0x0002040810204081 >> 56;
    EACH_WORD(k) bits |= v[k] << 8 * k;
    return bits;
#endif
}

/* Write base + the index of each set bit, in order, and return how many there are. It may write up
   to COMPRESS_SLACK more. */
#define COMPRESS_SLACK 16
PRIMITIVE int compress_indices(int *out, uint64_t bits, int base) {
    int count = popcount(bits);
#if defined(AVX512)
    vec indices = word_indices() * 0x0808080808080808 + 0x0706050403020100;
    /* Not the zeroing form, which on Zen waits for the old contents of its register. */
    native packed = _mm512_mask_compress_epi8((native)indices, bits, (native)indices);
    for (int done = 0; done == 0 || done < count; done += 16) {
        store(out + done, (vec)((vec32)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(packed)) + base));
        packed = _mm512_alignr_epi32(packed, packed, 4);
    }
#else
    do { /* eight at a time, so that the loop seldom turns */
        for (int k = 0; k < 8; k++, bits &= bits - 1) *out++ = base + lowest_bit_or_64(bits);
    } while (bits);
#endif
    return count;
}

/* ---- The CPU ---- */

/* A bit for each PROBE(feature) that setup.py lists, which are those that it compiled for. */
PRIMITIVE uint64_t cpu_features(void) {
    uint64_t found = 0, next __attribute__((unused)) = 1;
#define PROBE(feature) found |= __builtin_cpu_supports(#feature) ? next : 0, next <<= 1;
#ifdef DLX_PROBES
    DLX_PROBES
#endif
    return found;
}

#ifdef __x86_64__
/* AMD microcoded pext before Zen 3. */
PRIMITIVE int cpu_has_slow_pext(void) {
    return __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h");
}
#else
PRIMITIVE int cpu_has_slow_pext(void) { return 0; }
#endif

/* Cython's `inline` is a hint; the kernels need constant arguments to reach the loops. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline, unused))

#endif
