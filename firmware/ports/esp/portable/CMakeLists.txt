# The code that the host and the emulator also run, from the same lists of sources.
if(NOT CMAKE_BUILD_EARLY_EXPANSION)
  include(${BALLOTMESH_ROOT}/fragmentation/sources.cmake)
  include(${BALLOTMESH_ROOT}/mesh/sources.cmake)
  include(${BALLOTMESH_ROOT}/firmware/core/sources.cmake)
  include(${BALLOTMESH_ROOT}/firmware/core/crypto/sources.cmake)
  idf_build_get_property(python PYTHON)
  guardian_crypto_table(standard ${python} table)
endif()

idf_component_register(
  SRCS ${FRAG_SOURCES} ${MESH_SOURCES} ${GUARDIAN_SOURCES} ${GUARDIAN_CRYPTO_SOURCES} ${table}
       ${BALLOTMESH_ROOT}/proto/generated/ballotmesh.pb.c
  INCLUDE_DIRS ${FRAG_INCLUDE_DIR} ${MESH_INCLUDE_DIRS} ${BALLOTMESH_ROOT}/firmware/core
               ${BALLOTMESH_ROOT}/proto/generated
  REQUIRES nanopb wolfcrypt)

target_compile_options(${COMPONENT_LIB} PRIVATE -O2 -Wshadow -Wsign-compare -Wvla -Werror)
set_source_files_properties(${GUARDIAN_CRYPTO_SOURCES}
  PROPERTIES COMPILE_OPTIONS "${GUARDIAN_CRYPTO_BOARD_OPTIONS}")
