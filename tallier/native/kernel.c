#include "kernel.h"

bool kernel_is_usable(kernel which) {
#ifdef HAS_LANES
    if (which == KERNEL_AVX2) {
        return __builtin_cpu_supports("avx2");
    }
    if (which == KERNEL_IFMA) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512ifma");
    }
#endif
    return which == KERNEL_OPENSSL;
}
