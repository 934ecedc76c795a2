# ballotmesh-node, but with its core under QEMU. HostMesh runs it in a node's place.
add_executable(emulated-node EXCLUDE_FROM_ALL remote_node.c
                                              ${PROJECT_SOURCE_DIR}/firmware/ports/host/main.c)
target_compile_definitions(
  emulated-node PRIVATE BALLOTMESH_VERSION="${PROJECT_VERSION}"
                        RUN_IMAGE="${PROJECT_SOURCE_DIR}/tools/emulator/run-image"
                        NODE_IMAGE="${PROJECT_SOURCE_DIR}/build/emulator/node")
target_link_libraries(emulated-node PRIVATE host_devices)
