include(sources.cmake)

add_library(mesh STATIC ${MESH_SOURCES} src/terminal.c)
target_include_directories(mesh PUBLIC ${MESH_INCLUDE_DIRS} ../fragmentation/include)
target_link_libraries(mesh PUBLIC frag PRIVATE wolfssl)
