# Writes OUTPUT: the definitions for cuda/embedded.h, holding FILES by their paths under ROOT.
# C23's #embed cannot serve: ccache 4.7 misses changes to the files that it names.
set(names "")
set(texts "")
foreach(file ${FILES})
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND names "    \"${name}\",\n")
  string(APPEND texts "    \"${escaped}\",\n")
endforeach()
list(LENGTH FILES count)
file(WRITE ${OUTPUT}
     "#include \"cuda/embedded.h\"\n"
     "const int embedded_count = ${count};\n"
     "const char *const embedded_names[] = {\n${names}};\n"
     "const char *const embedded_texts[] = {\n${texts}};\n")
