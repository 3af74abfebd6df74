# `make test` runs pytest on this folder by itself, on the CPU and any GPU.
if(WEFT_PYTHON_MODULE)
  weft_register_test(
    python.standin standin ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python
    ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider -k "cuda or test_bundles"
    ${CMAKE_CURRENT_SOURCE_DIR})
endif()
