include(sources.cmake)

add_library(frag STATIC ${FRAG_SOURCES})
target_include_directories(frag PUBLIC ${FRAG_INCLUDE_DIR})
