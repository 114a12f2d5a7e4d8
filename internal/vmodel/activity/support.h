// What the rewritten code of a clock edge calls.
#include <cstring>
#include <type_traits>

#define VMODEL_INLINE inline __attribute__((always_inline))

class Vmodel___024root;
void vmodel_edge(Vmodel___024root& self);

// Assigns a value, and returns nonzero if that changed the target.
template <typename T>
VMODEL_INLINE QData vmodel_set(T& target, const std::common_type_t<T> value) {
    QData changed;
    if constexpr (std::is_integral_v<T>) {
        changed = target ^ value;
    } else {
        changed = std::memcmp(&target, &value, sizeof target);
    }
    target = value;
    return changed;
}

// Runs each group whose flag is up. A group may raise later flags, for this edge, and others for the next.
template <std::size_t Words, typename Group>
VMODEL_INLINE void vmodel_run(Vmodel___024root& self, QData (&flags)[Words], const Group* groups) {
    for (std::size_t word = 0; word < Words; word++) {
        for (QData due = flags[word]; due;) {
            const int bit = __builtin_ctzll(due);
            flags[word] &= ~(1ULL << bit);
            groups[64 * word + bit](self);
            due = flags[word] & (~1ULL << bit);
        }
    }
}
