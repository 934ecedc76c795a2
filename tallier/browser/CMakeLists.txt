# The voting page's curve. Without npm the output stays missing, and the next build tries again.
if(NOT BALLOTMESH_TESTS AND NOT BALLOTMESH_FUZZ)
  set(bundled ${CMAKE_CURRENT_BINARY_DIR}/npm/bundled/p256.js)
  add_custom_command(
    OUTPUT ${bundled}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/bundle ${CMAKE_CURRENT_BINARY_DIR}/npm
    DEPENDS bundle p256.js package.json package-lock.json)
  add_custom_target(page_libraries ALL DEPENDS ${bundled})
  install(FILES ${bundled} DESTINATION ballotmesh/server/page/libraries OPTIONAL)
endif()
