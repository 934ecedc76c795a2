# The boards' image: `idf.py -C firmware set-target esp32c3 build`. See docs/firmware.md.
cmake_minimum_required(VERSION 3.22)

if(NOT DEFINED ENV{IDF_PATH})
  message(FATAL_ERROR "This is an ESP-IDF project. Source ESP-IDF's export.sh and use idf.py.")
endif()

option(BALLOTMESH_HARDENED "Secure boot and encrypted flash. IRREVERSIBLE on the chip." OFF)
option(BALLOTMESH_LOGGING "Log on a second UART." OFF)
option(BALLOTMESH_EMULATED "For Espressif's QEMU: Ethernet in the place of Wi-Fi." OFF)

get_filename_component(BALLOTMESH_ROOT ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(SDKCONFIG_DEFAULTS ${BALLOTMESH_ROOT}/sdkconfig.defaults)
foreach(profile hardened logging emulated)
  string(TOUPPER BALLOTMESH_${profile} chosen)
  if(${chosen})
    list(APPEND SDKCONFIG_DEFAULTS ${CMAKE_CURRENT_LIST_DIR}/sdkconfig.${profile})
    # Defaults yield to an existing sdkconfig, so two profiles must never share one.
    set(SDKCONFIG ${CMAKE_BINARY_DIR}/sdkconfig)
  endif()
endforeach()
if(BALLOTMESH_HARDENED)
  message(WARNING "At its first start, a hardened image burns fuses that cannot be restored. "
                  "The board can never be read or flashed again, and any key on it is lost.")
endif()

file(STRINGS ${BALLOTMESH_ROOT}/pyproject.toml version_line REGEX "^version = ")
string(REGEX MATCH "[0-9][^\"]*" PROJECT_VER "${version_line}")

set(EXTRA_COMPONENT_DIRS ${CMAKE_CURRENT_LIST_DIR}/ports/esp)
set(COMPONENTS main)

include($ENV{IDF_PATH}/tools/cmake/project.cmake)
project(ballotmesh)

# iot_bridge makes lwIP keep 255 port mappings on the heap, and has no setting for it. None is used.
idf_component_get_property(lwip lwip COMPONENT_LIB)
target_compile_options(${lwip} PRIVATE -UIP_PORTMAP_MAX -DIP_PORTMAP_MAX=1)
