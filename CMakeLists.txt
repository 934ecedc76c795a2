# The host build. The boards' image is a project of its own, in firmware/.
cmake_minimum_required(VERSION 3.22)
project(ballotmesh VERSION 0.1.0 LANGUAGES C)

option(BALLOTMESH_TESTS "Build the C tests, and everything under ASan and UBSan" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wvla -Werror)

# Where the wheel keeps its programs and libraries.
set(NATIVE_DESTINATION ballotmesh/_native)

function(require_library target header library package)
  find_path(${target}_INCLUDE ${header} PATH_SUFFIXES ${target})
  find_library(${target}_LIBRARY ${library})
  if(NOT ${target}_INCLUDE OR NOT ${target}_LIBRARY)
    message(FATAL_ERROR "${target} is missing. Install it with: sudo apt-get install ${package}")
  endif()
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE ${${target}_INCLUDE})
  target_link_libraries(${target} INTERFACE ${${target}_LIBRARY})
endfunction()

require_library(wolfssl wolfssl/options.h wolfssl libwolfssl-dev)
require_library(nanopb pb_decode.h protobuf-nanopb libnanopb-dev)

if(BALLOTMESH_TESTS)
  enable_testing()
  require_library(cmocka cmocka.h cmocka libcmocka-dev)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g)
  add_link_options(-fsanitize=address,undefined)
endif()

# add_c_test(name SOURCES ... LIBRARIES ...)
function(add_c_test name)
  if(BALLOTMESH_TESTS)
    cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} ${TEST_SOURCES})
    target_link_libraries(${name} PRIVATE cmocka ${TEST_LIBRARIES})
    add_test(NAME ${name} COMMAND ${name})
  endif()
endfunction()

add_subdirectory(proto)
add_subdirectory(fragmentation)
add_subdirectory(mesh)
add_subdirectory(firmware/core/crypto)
add_subdirectory(firmware/core)
add_subdirectory(firmware/ports/host)
add_subdirectory(firmware/tests/crypto)
add_subdirectory(tallier/native)
