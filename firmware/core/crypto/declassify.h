/* Marks the moment when a value computed from secrets becomes public. The constant-time test runs
 * under valgrind with secrets marked undefined; in every other build this is nothing. */
#ifndef BM_DECLASSIFY_H
#define BM_DECLASSIFY_H

#ifdef BM_CONSTANT_TIME_TEST
#include <valgrind/memcheck.h>
#define BM_DECLASSIFY(bytes, size) ((void)VALGRIND_MAKE_MEM_DEFINED(bytes, size))
#else
#define BM_DECLASSIFY(bytes, size) ((void)0)
#endif

#endif
