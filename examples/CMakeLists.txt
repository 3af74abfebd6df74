foreach(name thumbnail hot_loop records standardize video_to_tensor)
  add_executable(example_${name} ${name}.c)
  target_link_libraries(example_${name} PRIVATE weft)
endforeach()
