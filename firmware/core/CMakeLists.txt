include(sources.cmake)

add_library(guardian_common OBJECT ${GUARDIAN_SOURCES})
target_include_directories(guardian_common PUBLIC .)
target_link_libraries(guardian_common PUBLIC mesh wire wolfssl)

add_library(guardian STATIC)
target_link_libraries(guardian PUBLIC guardian_common guardian_crypto)

# The same code with the toy suite beside the real ones, for tests and the simulator.
add_library(guardian_toy STATIC EXCLUDE_FROM_ALL)
target_link_libraries(guardian_toy PUBLIC guardian_common guardian_crypto_toy)
