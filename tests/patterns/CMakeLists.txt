foreach(name gather histogram)
  weft_add_device_test(${name} INTERNAL SOURCES test_${name}.c LIBRARIES runtime_fixture)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
endforeach()
