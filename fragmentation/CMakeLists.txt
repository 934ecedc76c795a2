include(sources.cmake)

add_library(frag STATIC ${FRAG_SOURCES})
target_include_directories(frag PUBLIC ${FRAG_INCLUDE_DIR})

add_fuzz_target(fuzz_frag SOURCES tests/fuzz_frag.c LIBRARIES frag
                OPTIONS -max_len=2048 -len_control=0)
