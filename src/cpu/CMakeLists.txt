file(GLOB sources CONFIGURE_DEPENDS *.c)
weft_add_part(cpu ${sources})
# Steps hand small structs to loops. A vector load of fields that were just written one by one waits
# for every earlier store to reach the cache.
target_compile_options(weft_cpu PRIVATE -fno-tree-slp-vectorize)
# The pool's threads run the library's code until the process ends.
target_link_options(weft PRIVATE LINKER:-z,nodelete)

# Builds the given loops for one instruction set. choose.c picks among these at run time.
function(weft_add_loops isa)
  cmake_parse_arguments(PARSE_ARGV 1 loops "" "" "SOURCES;FLAGS")
  weft_add_part(cpu_${isa} ${loops_SOURCES})
  target_compile_definitions(weft_cpu_${isa} PRIVATE ISA=${isa})
  target_compile_options(weft_cpu_${isa} PRIVATE -fno-math-errno -fno-trapping-math ${loops_FLAGS})
  if(WEFT_SANITIZE)
    # Checked loops do not vectorise, and trying takes minutes.
    target_compile_options(weft_cpu_${isa} PRIVATE -O1 -g1 -Wno-unknown-pragmas)
  else()
    target_compile_options(weft_cpu_${isa} PRIVATE -O3 -fopenmp-simd -fno-jump-tables)
    # Unroll-and-jam merges the taps of a sum into a loop that then stays scalar.
    target_compile_options(weft_cpu_${isa} PRIVATE $<$<C_COMPILER_ID:GNU>:--param=unroll-jam-max-unroll=1>)
    # Clang warns of a few primitives that have no vector form.
    target_compile_options(weft_cpu_${isa} PRIVATE $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  endif()
endfunction()

file(GLOB portable CONFIGURE_DEPENDS loops/*.c)
weft_add_loops(plain SOURCES ${portable})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  file(GLOB x86 CONFIGURE_DEPENDS loops/x86/*.c)
  set(avx2 -mavx2 -mfma -mf16c)
  weft_add_loops(avx2 SOURCES ${portable} ${x86} FLAGS ${avx2})
  weft_add_loops(avx512 SOURCES ${portable} ${x86}
                 FLAGS ${avx2} -mavx512bw -mavx512dq -mavx512vl -mprefer-vector-width=512)
endif()
