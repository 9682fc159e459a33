# Joins the page's modules into one script, since a browser spends milliseconds on every request.
# Each module becomes a block, after those that it imports, and leaves its exports in `modules`. So
# an export must be a constant, a function or a class, and imports may form no circle.

set(import "\nimport ([^;]*) from \"([^\"]*)\"")
set(export "\nexport (async function|function|class|const) ([A-Za-z0-9_]+)")

# Appends the module `name` of `folder` to `script`, unless it is in the list `linked`.
function(link_module folder name)
  if(name IN_LIST importers)
    message(FATAL_ERROR "The page's imports form a circle: ${importers};${name}")
  elseif(name IN_LIST linked)
    return()
  endif()
  list(APPEND importers ${name})
  file(READ ${folder}/${name} text)

  string(REGEX MATCHALL "${import}" statements "${text}")
  foreach(statement IN LISTS statements)
    string(REGEX MATCH "${import}" statement "${statement}")
    set(path ${CMAKE_MATCH_2})
    string(REPLACE "* as " "" names "${CMAKE_MATCH_1}")
    get_filename_component(path ${folder}/${name}/../${path} ABSOLUTE)
    file(RELATIVE_PATH imported ${folder} ${path})
    link_module(${folder} ${imported})
    string(REPLACE "${statement}" "\nconst ${names} = modules[\"${imported}\"]" text "${text}")
  endforeach()

  string(REGEX MATCHALL "${export}" exports "${text}")
  list(TRANSFORM exports REPLACE "${export}" "\\2")
  list(JOIN exports ", " exports)
  string(REGEX REPLACE "${export}" "\n\\1 \\2" text "${text}")
  if(text MATCHES "\n((import|export) [^\n]*)")
    message(FATAL_ERROR "${folder}/${name}: cannot link `${CMAKE_MATCH_1}`")
  endif()

  set(script "${script}{\n${text}modules[\"${name}\"] = { ${exports} };\n}\n" PARENT_SCOPE)
  set(linked ${linked} ${name} PARENT_SCOPE)
endfunction()

# Writes the module `main` of `folder`, with all that it imports, to the file `output`.
function(link_modules folder main output)
  set(script "export const modules = {};\n")
  link_module(${folder} ${main})
  file(WRITE ${output} "${script}")
endfunction()
