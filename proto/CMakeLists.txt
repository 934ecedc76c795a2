add_library(wire STATIC generated/ballotmesh.pb.c)
target_include_directories(wire SYSTEM PUBLIC generated)
target_link_libraries(wire PUBLIC nanopb)
