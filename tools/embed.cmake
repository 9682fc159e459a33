# cmake -DFILES=LIST -DOUTPUT=FILE.c -P embed.cmake: writes the table of tools/cli/serve/page.h.
cmake_minimum_required(VERSION 3.18)
include(${CMAKE_CURRENT_LIST_DIR}/link_modules.cmake)

set(page ${CMAKE_CURRENT_LIST_DIR}/page)
set(rows "")
set(arrays "")
string(REPEAT "[0-9a-f]" 64 line)

function(embed name path)
  string(MAKE_C_IDENTIFIER ${name} array)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  set(arrays "${arrays}static const unsigned char ${array}[] = {\n${bytes}};\n" PARENT_SCOPE)
  set(rows "${rows}{\"${name}\", {(const char *)${array}, sizeof ${array}}},\n" PARENT_SCOPE)
endfunction()

link_modules(${page} main.js ${OUTPUT}.js)
embed(main.js ${OUTPUT}.js)
list(FILTER FILES EXCLUDE REGEX "\\.js$")
foreach(path IN LISTS FILES)
  file(RELATIVE_PATH name ${page} ${path})
  embed(${name} ${path})
endforeach()
file(WRITE ${OUTPUT} "#include \"tools/cli/serve/page.h\"\n${arrays}"
                     "const page_file page_files[] = {\n${rows}{0}};\n")
