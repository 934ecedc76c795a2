# The voting page's libraries.
set(modules ed25519.js p256.js qr.js)
set(destination ballotmesh/apps/server/page/libraries)

if(BALLOTMESH_WHEEL)
  # Bundled once, so that every system's wheel serves the same page.
  list(TRANSFORM modules PREPEND ${WHEEL_PARTS}/page/bundled/)
  install(FILES ${modules} DESTINATION ${destination})
elseif(NOT BALLOTMESH_TESTS AND NOT BALLOTMESH_FUZZ)
  # Without npm they stay missing, and the next build tries again.
  list(TRANSFORM modules PREPEND ${CMAKE_CURRENT_BINARY_DIR}/npm/bundled/ OUTPUT_VARIABLE bundled)
  add_custom_command(
    OUTPUT ${bundled}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/bundle ${CMAKE_CURRENT_BINARY_DIR}/npm
    DEPENDS bundle ${modules} package.json package-lock.json)
  add_custom_target(page_libraries ALL DEPENDS ${bundled})
  install(FILES ${bundled} DESTINATION ${destination} OPTIONAL)
endif()
