if(CONFIG_ETH_USE_OPENETH)
  set(tree tree_ethernet.c)
else()
  set(tree tree_wifi.c)
endif()

idf_component_register(
  SRCS big_number_unit.c controls.c entropy.c flash_store.c journal_partition.c key_partitions.c
       led.c main.c pins.c poll_partition.c radio.c serial_line.c ${tree}
  PRIV_REQUIRES bootloader_support esp_app_format esp_driver_gpio esp_driver_rmt esp_driver_uart
                esp_driver_usb_serial_jtag esp_eth esp_event esp_netif esp_partition esp_timer
                esp_wifi iot_bridge lwip mbedtls mesh_lite nvs_flash portable)
# Without -Wsign-compare, which ESP-IDF's own spinlock.h fails on chips with two cores.
target_compile_options(${COMPONENT_LIB} PRIVATE -Wshadow -Wvla -Werror)
