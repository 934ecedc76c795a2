# The operations on secrets, compiled as for a board. tools/make/xtensa.mk configures it.
cmake_minimum_required(VERSION 3.22)
project(ballotmesh_xtensa LANGUAGES C)

set(WOLFSSL "" CACHE PATH "wolfSSL's sources")
set(ROOT ${CMAKE_CURRENT_SOURCE_DIR}/../..)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(${ROOT}/fragmentation/sources.cmake)
include(${ROOT}/mesh/sources.cmake)
include(${ROOT}/firmware/core/crypto/sources.cmake)
guardian_crypto_table(standard ${Python3_EXECUTABLE} tables)

add_executable(operations guest/operations.c ${ROOT}/mesh/src/datagram.c ${GUARDIAN_CRYPTO_SOURCES}
                          ${tables})
target_include_directories(operations PRIVATE ${ROOT}/firmware/core ${ROOT}/mesh/src
                                              ${MESH_INCLUDE_DIRS} ${FRAG_INCLUDE_DIR})
target_compile_options(operations PRIVATE -O2 -Wall)

# The host's build gives the results to compare with.
if(NOT CMAKE_CROSSCOMPILING)
  target_link_libraries(operations PRIVATE wolfssl)
  return()
endif()

set(port ${ROOT}/firmware/ports/esp/wolfcrypt)
include(${port}/sources.cmake)
list(TRANSFORM WOLFCRYPT_FILES PREPEND ${WOLFSSL}/wolfcrypt/src/)
target_sources(operations PRIVATE guest/runtime.c ${WOLFCRYPT_FILES})
target_include_directories(operations SYSTEM PRIVATE ${WOLFSSL} ${port}/include)
target_compile_definitions(operations PRIVATE WOLFSSL_USER_SETTINGS)
# All but the last are what ESP-IDF adds to every file.
target_compile_options(operations PRIVATE
  -mlongcalls -ffunction-sections -fdata-sections -fstrict-volatile-bitfields
  -fno-jump-tables -fno-tree-switch-conversion
  -Wa,${CMAKE_CURRENT_SOURCE_DIR}/guest/high_products.s)
set_source_files_properties(${GUARDIAN_CRYPTO_SOURCES}
  PROPERTIES COMPILE_OPTIONS "${GUARDIAN_CRYPTO_BOARD_OPTIONS}")
set_source_files_properties(guest/runtime.c PROPERTIES COMPILE_OPTIONS -ffreestanding)
target_link_options(operations PRIVATE -nostdlib LINKER:--gc-sections)
