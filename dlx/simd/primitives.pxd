from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

ctypedef uint64_t u64
ctypedef int64_t i64
ctypedef uint16_t u16
ctypedef uint8_t u8


cdef extern from "primitives.h" nogil:
    enum:
        VEC_BYTES
        VEC_WORDS
        COMPRESS_SLACK

    # Declared as an integer so that it takes & | ^ ~ << >> + -. Never test or compare one.
    ctypedef unsigned long long vec

    ctypedef struct Extractor:
        pass

    int lowest_bit(u64 x)
    int highest_bit(u64 x)
    int lowest_bit_or_64(u64 x)
    int popcount(u64 x)
    Extractor extractor(u64 mask)
    u64 extract(Extractor e, u64 x)
    i64 fetch_add(i64* counter, i64 amount)

    vec splat(u64 x)
    vec load(const void* source)
    void store(void* target, vec v)
    u64 word_of(vec v, int index)
    vec word_indices()
    u64 zero_words(vec v)
    bint any_bit(vec v)
    u64 sum_words(vec v)
    vec popcount_words(vec v)
    vec min_halves(vec a, vec b)

    vec splat_byte(u8 x)
    vec equal_bytes(vec a, vec b)
    vec add_bytes(vec a, vec b)
    vec subtract_bytes(vec a, vec b)
    vec saturating_add(vec a, vec b)
    void trade_blocks(vec* a, vec* b, int width)
    vec max_bytes(vec a, vec b)
    vec where_shared(vec a, vec b, vec then, vec otherwise)
    vec where_above(vec a, vec b, vec then, vec otherwise)
    u64 byte_signs(vec v)
    int compress_indices(int* out, u64 bits, int base)

    u64 cpu_features()
    bint cpu_has_slow_pext()


cdef inline int words_for(Py_ssize_t bits) noexcept nogil:
    return (bits + 63) >> 6


cdef inline u64 bit(int index) noexcept nogil:
    return (<u64>1) << (index & 63)


cdef inline bint has_bit(const u64* bitset, int index) noexcept nogil:
    return bitset[index >> 6] >> (index & 63) & 1


cdef inline void set_bit(u64* bitset, int index) noexcept nogil:
    bitset[index >> 6] |= bit(index)


cdef inline void clear_bit(u64* bitset, int index) noexcept nogil:
    bitset[index >> 6] &= ~bit(index)


cdef inline u64* fill_bits(u64* bitset, int words, const int* indices, int count) noexcept nogil:
    """Make it the set of these indices, less any that are negative."""
    cdef int k
    memset(bitset, 0, 8 * words)
    for k in range(count):
        if indices[k] >= 0:
            set_bit(bitset, indices[k])
    return bitset


cdef inline int list_bits(const u64* bitset, int words, int* indices) noexcept nogil:
    """Write the indices of the set bits in ascending order, and return how many there are."""
    cdef int w, count = 0
    cdef u64 rest
    for w in range(words):
        rest = bitset[w]
        while rest:
            indices[count] = 64 * w + lowest_bit(rest)
            count += 1
            rest &= rest - 1
    return count


cdef inline int compress_bits(const u64* bitset, int words, int* indices) noexcept nogil:
    """`list_bits` for several bits a word. `indices` needs COMPRESS_SLACK spare places."""
    cdef int w, count = 0
    for w in range(words):
        count += compress_indices(indices + count, bitset[w], 64 * w)
    return count


cdef inline u64 scramble(u64 x) noexcept nogil:
    """The output function of SplitMix64."""
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL
    x = (x ^ x >> 27) * 0x94d049bb133111ebULL
    return x ^ x >> 31


cdef inline int random_below(u64* state, int bound) noexcept nogil:
    state[0] += 0x9e3779b97f4a7c15ULL
    return (scramble(state[0]) >> 32) * <u64>bound >> 32
