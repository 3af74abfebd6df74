# A user's project. WAY says how it gets weft, and SOURCE where weft's sources are.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C CXX)

if(WAY STREQUAL subdirectory)
  # Where FetchContent builds too, so that one build serves both ways.
  add_subdirectory(${SOURCE} _deps/weft-build)
elseif(WAY STREQUAL fetch)
  include(FetchContent)
  FetchContent_Declare(weft SOURCE_DIR ${SOURCE})
  FetchContent_MakeAvailable(weft)
else()
  find_package(weft 0.1 REQUIRED)
endif()

foreach(library weft static)
  foreach(language c cpp)
    add_executable(${language}_${library} main.${language})
    target_link_libraries(${language}_${library} PRIVATE weft::${library})
  endforeach()
endforeach()
