# What a board needs of the mesh, for builds that cannot use the `mesh` target.
set(MESH_INCLUDE_DIRS ${CMAKE_CURRENT_LIST_DIR}/include)
set(MESH_SOURCES
    ${CMAKE_CURRENT_LIST_DIR}/src/bridge.c
    ${CMAKE_CURRENT_LIST_DIR}/src/datagram.c
    ${CMAKE_CURRENT_LIST_DIR}/src/duplicates.c
    ${CMAKE_CURRENT_LIST_DIR}/src/frame.c
    ${CMAKE_CURRENT_LIST_DIR}/src/hop.c
    ${CMAKE_CURRENT_LIST_DIR}/src/repeats.c
    ${CMAKE_CURRENT_LIST_DIR}/src/router.c
    ${CMAKE_CURRENT_LIST_DIR}/src/routes.c
    ${CMAKE_CURRENT_LIST_DIR}/src/serial.c
    ${CMAKE_CURRENT_LIST_DIR}/src/station.c
    ${CMAKE_CURRENT_LIST_DIR}/src/tree.c)
