include(sources.cmake)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
guardian_crypto_table(standard ${Python3_EXECUTABLE} standard_table)
guardian_crypto_table(toy ${Python3_EXECUTABLE} toy_table)

# The two libraries differ only in their list of suites.
set(common_sources ${GUARDIAN_CRYPTO_SOURCES})
list(FILTER common_sources EXCLUDE REGEX "/registry\\.c$")
add_library(guardian_crypto_common OBJECT ${common_sources} ${standard_table})
target_include_directories(guardian_crypto_common PUBLIC ..)
target_link_libraries(guardian_crypto_common PUBLIC wolfssl)
target_compile_options(guardian_crypto_common PRIVATE -O2)

add_library(guardian_crypto STATIC registry.c)
target_link_libraries(guardian_crypto PUBLIC guardian_crypto_common)

add_library(guardian_crypto_toy STATIC EXCLUDE_FROM_ALL registry.c toy_suite.c ${toy_table})
target_link_libraries(guardian_crypto_toy PUBLIC guardian_crypto_common)
target_compile_definitions(guardian_crypto_toy PUBLIC BM_TOY_SUITE)
