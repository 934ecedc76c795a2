# A project of its own, because only `make bench-transport` has ENet and KCP at hand.
cmake_minimum_required(VERSION 3.22)
project(transport_session LANGUAGES C)

include(../../../fragmentation/sources.cmake)

add_library(kcp STATIC ${KCP_DIR}/ikcp.c)
target_include_directories(kcp SYSTEM PUBLIC ${KCP_DIR})

add_executable(transport_session main.c link.c with_enet.c with_frag.c with_kcp.c with_tcp.c
                                 ${FRAG_SOURCES})
target_include_directories(transport_session PRIVATE ${FRAG_INCLUDE_DIR})
target_compile_definitions(transport_session PRIVATE _GNU_SOURCE)
target_compile_options(transport_session PRIVATE -Wall -Wextra -Wshadow -Wconversion -Werror)
target_link_libraries(transport_session PRIVATE enet kcp)
