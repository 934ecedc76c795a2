# The few files of wolfSSL that the guardian uses, in software. wolfSSL's own component brings
# settings that drive the hash and RSA units under a lock which ESP-IDF's Wi-Fi code does not take.
if(NOT CMAKE_BUILD_EARLY_EXPANSION)
  include(FetchContent)
  FetchContent_Declare(wolfssl
    GIT_REPOSITORY https://github.com/wolfSSL/wolfssl.git
    GIT_TAG v5.9.4-stable
    GIT_SHALLOW ON
    SOURCE_SUBDIR not-its-own-build)
  FetchContent_MakeAvailable(wolfssl)
endif()

set(sources ed25519.c fe_low_mem.c fe_operations.c ge_low_mem.c ge_operations.c hash.c hmac.c
            memory.c sha256.c sha512.c sp_c32.c sp_int.c wc_port.c)
list(TRANSFORM sources PREPEND ${wolfssl_SOURCE_DIR}/wolfcrypt/src/)
idf_component_register(SRCS ${sources} INCLUDE_DIRS include)
target_include_directories(${COMPONENT_LIB} SYSTEM PUBLIC ${wolfssl_SOURCE_DIR})
target_compile_definitions(${COMPONENT_LIB} PUBLIC WOLFSSL_USER_SETTINGS)
target_compile_options(${COMPONENT_LIB} PRIVATE -O2)

# On Xtensa, wolfSSL trusts only its small, slow Ed25519 to run in constant time. It switches to
# that by itself, and says so with a #warning in every file that includes it.
if(CONFIG_IDF_TARGET_ARCH_XTENSA)
  target_compile_options(${COMPONENT_LIB} PUBLIC -Wno-cpp)
endif()
