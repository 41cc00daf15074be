cmake_minimum_required(VERSION 3.20)
project(builtins_c_example C)

find_package(builtins_c 0.1 QUIET)
if(NOT builtins_c_FOUND)
  message(STATUS "No builtins_c is installed, so Cargo builds this checkout's")
  execute_process(COMMAND cargo xtask install --prefix "${CMAKE_BINARY_DIR}/builtins"
    WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/../.." COMMAND_ERROR_IS_FATAL ANY)
  find_package(builtins_c 0.1 REQUIRED PATHS "${CMAKE_BINARY_DIR}/builtins")
endif()

enable_testing()
foreach(kind IN ITEMS shared static)
  add_executable(example_${kind} main.c)
  target_link_libraries(example_${kind} PRIVATE builtins_c::${kind})
  add_test(NAME ${kind} COMMAND example_${kind} "${CMAKE_CURRENT_LIST_DIR}/kernel.spv" linked_${kind}.spv)
endforeach()
