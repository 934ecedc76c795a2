description: The ESP-IDF port of Ballotmesh
dependencies:
  idf: ">=5.3.1,<5.5"
  espressif/mesh_lite: "==1.0.2"
  espressif/iot_bridge: "==1.0.1"
