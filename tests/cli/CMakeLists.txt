weft_add_test(text SOURCES text.c)

set(WEFT_PYTHON python3 CACHE STRING "A Python that has tests/requirements.txt installed")
set(pytest ${CMAKE_COMMAND} -E env WEFT_COMMAND=$<TARGET_FILE:weft_command>
           ${WEFT_PYTHON} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})

foreach(label ${WEFT_TEST_DEVICES})
  if(label STREQUAL cpu)
    set(device cpu)
    weft_register_test(cli.cpu cpu ${pytest})
  else()
    set(device cuda)
    weft_register_test(cli.${label} ${label} ${pytest} -m every_device)
  endif()
  foreach(example thumbnail hot_loop records standardize video_to_tensor)
    weft_register_test(example_${example}.${label} ${label}
                       ${CMAKE_CURRENT_SOURCE_DIR}/run-example $<TARGET_FILE:weft_command>
                       $<TARGET_FILE:example_${example}> ${device})
  endforeach()
endforeach()
