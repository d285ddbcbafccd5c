executable('compare_with_recording', 'tools/compare_with_recording.c', dependencies: libshim)
