description: The ESP-IDF port of Ballotmesh
dependencies:
  idf: ">=5.3.1,<5.5"
  espressif/mesh_lite: "==1.0.2"
  espressif/iot_bridge: "==1.0.1"
  # What those two ask for by a range. None adds code to the image.
  espressif/cmake_utilities: "==0.5.3"
  espressif/qrcode: "==0.1.0~2"
  espressif/esp_modem: "==1.4.0"
  espressif/esp_modem_usb_dte:
    version: "==1.2.1"
    rules:
      - if: "target == esp32s3"
  espressif/usb_host_cdc_acm:
    version: "==2.1.0"
    rules:
      - if: "target == esp32s3"
  espressif/esp_tinyusb:
    version: "==1.7.6"
    rules:
      - if: "target == esp32s3"
  espressif/tinyusb:
    version: "==0.18.0~3"
    rules:
      - if: "target == esp32s3"
