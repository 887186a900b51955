# Several programs as one, which is called as  TARGET NAME [ARGUMENT...]
#
# On its own, each program would make the compiler and the linter go through most of the library again. So their texts
# are joined, and each `main` becomes a function called NAME.

# Adds a program's text to those that wait in this folder.
function(tmap_join_text name text)
  string(REPLACE "int main()" "int main(int /*argc*/, char** /*argv*/)" text "${text}")
  # Only the real `main` may leave out its last `return`.
  string(REGEX REPLACE "\nint main(\\([^\n]*)(\n(( [^\n]*)?\n)*)}"
                       "\nstatic int ${name}\\1  // NOLINT(misc-use-anonymous-namespace)\\2  return 0;\n}" text "${text}")
  set_property(DIRECTORY APPEND_STRING PROPERTY joined_texts "${text}\n")
  set_property(DIRECTORY APPEND_STRING PROPERTY joined_calls
                                                "  if (name == \"${name}\") return ${name}(argc - 1, argv + 1);\n")
endfunction()

# Makes `target` of the waiting texts and of the files that follow, each of which is named by its stem.
function(tmap_add_joined_program target)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    cmake_path(GET file STEM name)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    tmap_join_text(${name} "#line 1 \"${file}\"\n${text}")
  endforeach()
  get_directory_property(texts joined_texts)
  get_directory_property(calls joined_calls)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/joined.cpp.in ${target}.cpp @ONLY)
  tmap_add_program(${target} ${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp)
endfunction()
