# ballotmesh-node with a tap on what it sends and relays. For tests only, and never installed.
add_executable(tapped-node EXCLUDE_FROM_ALL tap.c ${PROJECT_SOURCE_DIR}/firmware/ports/host/main.c)
target_compile_definitions(tapped-node PRIVATE BALLOTMESH_VERSION="${PROJECT_VERSION}")
target_include_directories(tapped-node PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tapped-node PRIVATE host_devices)
foreach(function frag_send frag_broadcast mesh_datagram_seal mesh_serial_send bm_node_step)
  target_link_options(tapped-node PRIVATE LINKER:--wrap=${function})
endforeach()
