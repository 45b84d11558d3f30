# cmake -DMODULES=<files> -DOUTPUT=<header> -P WriteBuildId.cmake
foreach(module IN LISTS MODULES)
  file(SHA256 "${module}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA256 id "${hashes}")
# An #ident reaches the preprocessor's output, which ccache hashes, but not the object file.
file(WRITE "${OUTPUT}"
  "#if (defined(__HIP__) || defined(__AMDGCN__)) && !defined(__ASSEMBLER__)\n"
  "#pragma GCC system_header\n#ident \"wavefold ${id}\"\n#endif\n")
