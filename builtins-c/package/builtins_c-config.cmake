# The C interface of builtins-gen, as the targets builtins_c::shared and builtins_c::static. Every path is relative
# to this file, so the folder may be moved.

get_filename_component(_builtins_c_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
if(NOT TARGET builtins_c::shared)
  foreach(_builtins_c_kind IN ITEMS SHARED STATIC)
    string(TOLOWER "builtins_c::${_builtins_c_kind}" _builtins_c_target)
    add_library(${_builtins_c_target} ${_builtins_c_kind} IMPORTED)
    set_target_properties(${_builtins_c_target} PROPERTIES
      IMPORTED_LOCATION "${_builtins_c_root}/lib/libbuiltins_c${CMAKE_${_builtins_c_kind}_LIBRARY_SUFFIX}"
      INTERFACE_INCLUDE_DIRECTORIES "${_builtins_c_root}/include")
  endforeach()
  # What Rust's standard library needs.
  target_link_libraries(builtins_c::static INTERFACE pthread m ${CMAKE_DL_LIBS})
endif()
unset(_builtins_c_root)
unset(_builtins_c_target)
