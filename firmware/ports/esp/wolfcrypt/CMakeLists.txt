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

include(${CMAKE_CURRENT_LIST_DIR}/sources.cmake)
list(TRANSFORM WOLFCRYPT_FILES PREPEND ${wolfssl_SOURCE_DIR}/wolfcrypt/src/)
idf_component_register(SRCS ${WOLFCRYPT_FILES} INCLUDE_DIRS include)
target_include_directories(${COMPONENT_LIB} SYSTEM PUBLIC ${wolfssl_SOURCE_DIR})
target_compile_definitions(${COMPONENT_LIB} PUBLIC WOLFSSL_USER_SETTINGS)
target_compile_options(${COMPONENT_LIB} PRIVATE -O2)
