# nanopb is not an ESP-IDF component, so this fetches it and builds its three files.
if(NOT CMAKE_BUILD_EARLY_EXPANSION)
  include(FetchContent)
  FetchContent_Declare(nanopb
    GIT_REPOSITORY https://github.com/nanopb/nanopb.git
    GIT_TAG cad3c18ef15a663e30e3e43e3a752b66378adec1 # 0.4.9.1
    SOURCE_SUBDIR not-its-own-build)
  FetchContent_MakeAvailable(nanopb)
endif()

set(sources pb_common.c pb_decode.c pb_encode.c)
list(TRANSFORM sources PREPEND ${nanopb_SOURCE_DIR}/)
idf_component_register(SRCS ${sources})
target_include_directories(${COMPONENT_LIB} SYSTEM PUBLIC ${nanopb_SOURCE_DIR})
