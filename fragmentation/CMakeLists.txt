include(sources.cmake)

add_library(frag STATIC ${FRAG_SOURCES})
target_include_directories(frag PUBLIC ${FRAG_INCLUDE_DIR})

add_fuzz_target(fuzz_frag SOURCES tests/fuzz_frag.c LIBRARIES frag
                OPTIONS -max_len=2048 -len_control=0)

foreach(topic delivery floods interface pacing pressure reboots)
  add_c_test(test_frag_${topic} SOURCES tests/test_${topic}.c tests/network.c LIBRARIES frag)
endforeach()
add_c_test(test_frag_coding SOURCES tests/test_coding.c LIBRARIES frag)
