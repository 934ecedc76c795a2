# The voting page's libraries. Without npm they stay missing, and the next build tries again.
if(NOT BALLOTMESH_TESTS AND NOT BALLOTMESH_FUZZ)
  set(modules p256.js qr.js)
  list(TRANSFORM modules PREPEND ${CMAKE_CURRENT_BINARY_DIR}/npm/bundled/ OUTPUT_VARIABLE bundled)
  add_custom_command(
    OUTPUT ${bundled}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/bundle ${CMAKE_CURRENT_BINARY_DIR}/npm
    DEPENDS bundle ${modules} package.json package-lock.json)
  add_custom_target(page_libraries ALL DEPENDS ${bundled})
  install(FILES ${bundled} DESTINATION ballotmesh/apps/server/page/libraries OPTIONAL)
endif()
