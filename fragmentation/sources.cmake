# For every build of the library: the host's, ESP-IDF's and the bare RISC-V one.
set(FRAG_INCLUDE_DIR ${CMAKE_CURRENT_LIST_DIR}/include)
set(FRAG_SOURCES assembly.c broadcast.c endpoint.c erasure.c inbox.c outbox.c path.c peers.c pool.c
                 receiver.c schedule.c sender.c wire.c)
list(TRANSFORM FRAG_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/src/)
